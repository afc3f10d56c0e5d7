import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { NewUser, User, UserChange, Username, UserQuery } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { UsersService } from './users.service';

const Name = (): ParameterDecorator => Param('username', { schema: Username });

@Controller('users')
@Allow('users:manage')
export class UsersController {
  constructor(private readonly users: UsersService) {}

  @Get()
  @ApiOperation({ summary: 'List users, with their roles' })
  @AnswersPage(User)
  list(@Query({ schema: UserQuery }) query: UserQuery): Promise<Page<User>> {
    return this.users.list(query);
  }

  @Get(':username')
  @ApiOperation({ summary: 'Read a user' })
  @ApiOkResponse({ standardSchema: User })
  get(@Name() username: string): Promise<User> {
    return this.users.get(username);
  }

  @Post()
  @ApiOperation({ summary: 'Create a user' })
  @ApiCreatedResponse({ standardSchema: User })
  create(@CurrentCaller() caller: Caller, @Body({ schema: NewUser }) user: NewUser): Promise<User> {
    return this.users.create(caller, user);
  }

  @Patch(':username')
  @ApiOperation({ summary: "Change a user's roles or password, or disable the user" })
  @ApiOkResponse({ standardSchema: User })
  change(
    @CurrentCaller() caller: Caller,
    @Name() username: string,
    @Body({ schema: UserChange }) change: UserChange,
  ): Promise<User> {
    return this.users.change(caller, username, change);
  }

  @Delete(':username')
  @HttpCode(204)
  @ApiOperation({ summary: 'Delete a user, with its logins and tokens' })
  remove(@CurrentCaller() caller: Caller, @Name() username: string): Promise<void> {
    return this.users.remove(caller, username);
  }
}
