import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  CredentialKind,
  CredentialQuery,
  IssuedCredential,
  Line,
  NewCredential,
  Rotation,
  ServiceCredential,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import type { CredentialId } from './credential-store';
import { CredentialsService } from './credentials.service';

const IdText = Line.regex(/^(app:.+|operator:[^:]+)$/, 'must be app:NAME or operator:NAME').transform(
  (text): CredentialId => ({ kind: CredentialKind.parse(text.split(':')[0]), name: text.slice(text.indexOf(':') + 1) }),
);
const Id = (): ParameterDecorator => Param('id', { schema: IdText });

@Controller('credentials')
@Allow('credentials:manage')
export class CredentialsController {
  constructor(private readonly credentials: CredentialsService) {}

  @Get()
  @ApiOperation({ summary: "List the apps' and operators' credentials for the ZooKeeper port" })
  @AnswersPage(ServiceCredential)
  list(@Query({ schema: CredentialQuery }) query: CredentialQuery): Promise<Page<ServiceCredential>> {
    return this.credentials.list(query);
  }

  @Post()
  @ApiOperation({ summary: "Issue a credential. An app's reserves its name" })
  @ApiCreatedResponse({ standardSchema: IssuedCredential })
  issue(
    @CurrentCaller() caller: Caller,
    @Body({ schema: NewCredential }) request: NewCredential,
  ): Promise<IssuedCredential> {
    return this.credentials.issue(caller, request);
  }

  @Post(':id/rotate')
  @HttpCode(200)
  @ApiOperation({ summary: 'Give a credential a new password. The old one works for a while' })
  @ApiOkResponse({ standardSchema: IssuedCredential })
  rotate(
    @CurrentCaller() caller: Caller,
    @Id() id: CredentialId,
    @Body({ schema: Rotation }) rotation: Rotation,
  ): Promise<IssuedCredential> {
    return this.credentials.rotate(caller, id, rotation);
  }

  @Delete(':id/previous')
  @HttpCode(204)
  @ApiOperation({ summary: 'End the passwords from before a rotation now' })
  retirePrevious(@CurrentCaller() caller: Caller, @Id() id: CredentialId): Promise<void> {
    return this.credentials.retirePrevious(caller, id);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiOperation({ summary: 'Revoke a credential, and end the sessions that use it' })
  revoke(@CurrentCaller() caller: Caller, @Id() id: CredentialId): Promise<void> {
    return this.credentials.revoke(caller, id);
  }
}
