import { Injectable } from '@nestjs/common';
import { childPath } from '@quorate/client';
import type { Grant, IssuedToken, NewToken, Token, TokenQuery } from '@quorate/contract';
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import { Accounts, ADMIN_GRANTS, grantsOfUser, idOfSecret, TOKEN_USER, type StoredToken } from '../auth/accounts';
import { TOKEN_PREFIX } from '../auth/auth.service';
import { commonGrants, grantText, type Caller } from '../auth/caller';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { TOKENS_PATH } from '../platform/private-nodes';
import { noSuchUser } from './users.service';

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_PER_OWNER = 100;

/** Only a login manages its user's tokens. A token that could would outlive its expiry, and outgrow its grants. */
function manages(caller: Caller, owner: string): boolean {
  return caller.may('users:manage') || (owner === caller.username && caller.proof.method !== 'token');
}

@Injectable()
export class TokensService {
  constructor(
    private readonly accounts: Accounts,
    private readonly writer: AuditedWriter,
  ) {}

  async list(caller: Caller, { owner, ...query }: TokenQuery): Promise<Page<Token>> {
    const tokens = (await this.accounts.tokens.all())
      .map(({ name, value }) => tokenOf(name, value))
      .filter((token) => manages(caller, token.owner) && token.owner === (owner ?? token.owner));
    return pageOf(tokens, query, (token) => [token.name, token.owner]);
  }

  async create(caller: Caller, request: NewToken): Promise<IssuedToken> {
    const { name, owner = caller.username, grants, expiresInDays } = request;
    if (!manages(caller, owner)) {
      throw new ApiProblem('forbidden', 'Only an admin makes a token for another user, or with a token. Log in.');
    }
    const user = (await this.accounts.readUser(owner))?.value;
    if (!user && owner !== TOKEN_USER) throw noSuchUser(owner);
    assertWithin(grants ?? [], user ? grantsOfUser(user) : ADMIN_GRANTS, owner);
    if ((await this.accounts.tokens.all()).filter(({ value }) => value.owner === owner).length >= MAX_PER_OWNER) {
      throw new ApiProblem('conflict', `${owner} has ${MAX_PER_OWNER} tokens. Revoke one first.`);
    }
    const expiresAt = expiresInDays === null ? null : new Date(Date.now() + expiresInDays * DAY_MS).toISOString();
    const createdAt = new Date().toISOString();
    const token: StoredToken = { name, owner, ownerUid: user?.uid ?? null, grants, createdAt, expiresAt };
    const secret = TOKEN_PREFIX + randomBytes(32).toString('base64url');
    const id = idOfSecret(secret);
    await this.writer.change(caller, { path: childPath(TOKENS_PATH, id), target: owner }, () => ({
      data: JSON.stringify(token),
      action: 'token.create',
      summary: `Made the token ${name}`,
      after: fieldsOf(token),
    }));
    return { ...tokenOf(id, token), secret };
  }

  async revoke(caller: Caller, id: string): Promise<void> {
    const token = /^[0-9a-f]{64}$/.test(id) ? (await this.accounts.tokens.read(id))?.value : undefined;
    if (!token || !manages(caller, token.owner)) throw new ApiProblem('not-found', 'You have no such token.');
    const summary = `Revoked the token ${token.name}`;
    await this.writer.change(caller, { path: childPath(TOKENS_PATH, id), target: token.owner }, (node) =>
      node ? { data: null, action: 'token.revoke', summary, before: fieldsOf(token) } : null,
    );
  }
}

function assertWithin(wanted: Grant[], held: Grant[], owner: string): void {
  const beyond = wanted.find((grant) => !commonGrants([grant], held).some((part) => isDeepStrictEqual(part, grant)));
  if (!beyond) return;
  throw ApiProblem.invalid([{ field: 'grants', message: `asks for ${grantText(beyond)}, which ${owner} has not` }]);
}

function fieldsOf({ name, grants, expiresAt }: StoredToken): Fields {
  return { name, grants: grants?.map(grantText).join(' ') ?? "all of its owner's", expiresAt };
}

function tokenOf(id: string, { name, owner, grants, createdAt, expiresAt }: StoredToken): Token {
  return { id, name, owner, grants, createdAt, expiresAt };
}
