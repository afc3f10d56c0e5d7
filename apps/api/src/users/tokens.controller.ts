import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOperation } from '@nestjs/swagger';
import { IssuedToken, NewToken, Token, TokenQuery } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { TokensService } from './tokens.service';

@Controller('tokens')
@Allow('any-user')
export class TokensController {
  constructor(private readonly tokens: TokensService) {}

  @Get()
  @ApiOperation({ summary: "List your API tokens; for an admin, everyone's" })
  @AnswersPage(Token)
  list(@CurrentCaller() caller: Caller, @Query({ schema: TokenQuery }) query: TokenQuery): Promise<Page<Token>> {
    return this.tokens.list(caller, query);
  }

  @Post()
  @ApiOperation({ summary: 'Make an API token' })
  @ApiCreatedResponse({ standardSchema: IssuedToken })
  create(@CurrentCaller() caller: Caller, @Body({ schema: NewToken }) token: NewToken): Promise<IssuedToken> {
    return this.tokens.create(caller, token);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiOperation({ summary: 'Revoke an API token' })
  revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.tokens.revoke(caller, id);
  }
}
