import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  ChangeSetPreview,
  ChangeSetResult,
  ImportPreview,
  Release,
  type ChangeSetRequest,
  type ReleaseRequest,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { Context } from '../config/config-input';
import { ValidChangeSet, ValidImport, ValidRelease } from './change-input';
import { Importer } from './importer';
import { ReleasesService } from './releases.service';

@Controller()
export class ReleasesController {
  constructor(
    private readonly releases: ReleasesService,
    private readonly importer: Importer,
  ) {}

  @Post('config/:context/releases')
  @Allow('config:publish', { context: 'context' })
  @ApiOperation({ summary: 'Publish changes atomically; 409 if the base is stale' })
  @ApiCreatedResponse({ standardSchema: Release })
  release(
    @Context() context: string,
    @Body({ schema: ValidRelease }) request: ReleaseRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<Release> {
    return this.releases.release(context, request, caller);
  }

  @Post('change-sets')
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'Publish changes of several contexts atomically, or start a canary' })
  @ApiCreatedResponse({ standardSchema: ChangeSetResult })
  publish(
    @Body({ schema: ValidChangeSet }) request: ChangeSetRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<ChangeSetResult> {
    return this.releases.publish(request, caller);
  }

  @Post('change-sets/preview')
  @HttpCode(200)
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'Show what a change set would change, and what stands in its way' })
  @ApiOkResponse({ standardSchema: ChangeSetPreview })
  preview(
    @Body({ schema: ValidChangeSet }) request: ChangeSetRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<ChangeSetPreview> {
    return this.releases.preview(request, caller);
  }

  @Post('change-sets/import')
  @HttpCode(200)
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'Read config files into a change set, and preview it' })
  @ApiOkResponse({ standardSchema: ImportPreview })
  import(@Body({ schema: ValidImport }) request: ValidImport, @CurrentCaller() caller: Caller): Promise<ImportPreview> {
    return this.importer.preview(request, caller);
  }
}
