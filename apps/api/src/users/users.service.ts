import { Injectable } from '@nestjs/common';
import { childPath, deleteTree, type NodeData, type WriteOp } from '@quorate/client';
import type { NewUser, User, UserChange, UserQuery } from '@quorate/contract';
import { escapeName } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../audit/audit-record';
import { AuditedWriter, type Subject } from '../audit/audited-writer';
import { Accounts, ADMIN, grantsOfUser, newUser, TOKEN_USER, userPath, type StoredUser } from '../auth/accounts';
import { grantText, type Caller } from '../auth/caller';
import { hashPassword } from '../auth/passwords';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { DRAFTS_PATH, type Versioned } from '../platform/private-nodes';

export function noSuchUser(username: string): ApiProblem {
  return new ApiProblem('not-found', `There is no user ${username}.`);
}

@Injectable()
export class UsersService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly accounts: Accounts,
    private readonly writer: AuditedWriter,
  ) {}

  async list(query: UserQuery): Promise<Page<User>> {
    const users = (await this.accounts.users.all()).map(userOf);
    return pageOf(users, query, (user) => [user.username, ...[...user.grants, ...user.groupGrants].map(grantText)]);
  }

  async get(username: string): Promise<User> {
    const stored = await this.accounts.readUser(username);
    if (!stored) throw noSuchUser(username);
    return userOf(stored);
  }

  async create(caller: Caller, { username, password, grants }: NewUser): Promise<User> {
    const user = newUser(username, { grants, password: password ? await hashPassword(password) : null });
    await this.writer.change(caller, subjectOf(username), (node) => {
      if (node || username === TOKEN_USER) throw new ApiProblem('conflict', `The name ${username} is taken.`);
      const summary = `Created with ${grants.map(grantText).join(', ') || 'no role'}`;
      return { data: JSON.stringify(user), action: 'user.create', summary, after: fieldsOf(user) };
    });
    return userOf({ value: user, version: 0 });
  }

  async change(caller: Caller, username: string, change: UserChange): Promise<User> {
    const password = change.password === undefined ? undefined : await hashPassword(change.password);
    await this.writer.change(caller, subjectOf(username), (node) => {
      const before = storedIn(username, node);
      if (change.version !== undefined && change.version !== node?.stat.version) {
        throw new ApiProblem('conflict', `Someone has changed ${username} meanwhile. Read it again, and repeat this.`);
      }
      const { grants = before.grants, disabled = before.disabled } = change;
      const isRegranted = !isDeepStrictEqual(grants, before.grants);
      if (isRegranted) assertNotBuiltIn(username);
      if (isRegranted || disabled) assertNotSelf(caller, username);
      if (password && before.oidc) {
        throw ApiProblem.invalid([{ field: 'password', message: 'cannot be set for a user who logs in by OIDC' }]);
      }
      const deeds = [
        isRegranted && `set the roles to ${grants.map(grantText).join(', ') || 'none'}`,
        disabled !== before.disabled && (disabled ? 'disabled the user' : 'enabled the user'),
        password && 'set a new password',
      ].filter(Boolean);
      if (deeds.length === 0) return null;
      const loginEpoch = password || disabled ? randomUUID() : before.loginEpoch;
      const after = { ...before, grants, disabled, loginEpoch, password: password ?? before.password };
      const summary = deeds.join('; ').replace(/^./, (letter) => letter.toUpperCase());
      const fields = { before: fieldsOf(before), after: fieldsOf(after) };
      return { data: JSON.stringify(after), action: 'user.change', summary, ...fields };
    });
    return this.get(username);
  }

  async remove(caller: Caller, username: string): Promise<void> {
    assertNotBuiltIn(username);
    assertNotSelf(caller, username);
    await this.writer.change(caller, subjectOf(username), async (node) => {
      const user = storedIn(username, node);
      const tokens = (await this.accounts.tokens.all()).filter(({ value }) => value.owner === username);
      const ops = tokens.map(({ path }): WriteOp => ({ type: 'delete', path }));
      const summary = ops.length > 0 ? 'Deleted the user and its tokens' : 'Deleted the user';
      return { data: null, ops, action: 'user.delete', summary, before: fieldsOf(user) };
    });
    await this.link.run(() => deleteTree(this.link.client, childPath(DRAFTS_PATH, escapeName(username))));
  }
}

function assertNotBuiltIn(username: string): void {
  if (username !== ADMIN) return;
  throw new ApiProblem('conflict', `${ADMIN} is the way back in, so it keeps its role. You can disable it instead.`);
}

/** So at least one admin is always left. */
function assertNotSelf(caller: Caller, username: string): void {
  if (username !== caller.username) return;
  throw new ApiProblem('conflict', 'You cannot change your own roles, or disable or delete yourself. Ask an admin.');
}

function subjectOf(username: string): Subject {
  return { path: userPath(username), target: username };
}

function storedIn(username: string, node: NodeData | undefined): StoredUser {
  if (!node) throw noSuchUser(username);
  return JSON.parse(node.data.toString()) as StoredUser;
}

function fieldsOf(user: StoredUser): Fields {
  return { grants: grantsOfUser(user).map(grantText).join(' '), disabled: user.disabled };
}

function userOf({ value, version }: Versioned<StoredUser>): User {
  const { username, grants, groupGrants, disabled, createdAt } = value;
  const source = value.oidc ? 'oidc' : 'local';
  const [hasPassword, builtIn] = [value.password !== null, username === ADMIN];
  return { id: username, username, source, grants, groupGrants, disabled, hasPassword, builtIn, createdAt, version };
}
