import { Injectable, type OnModuleInit } from '@nestjs/common';
import { childPath } from '@quorate/client';
import type { Grant } from '@quorate/contract';
import { escapeName } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { EnsembleLink } from '../platform/ensemble-link';
import { LOGINS_PATH, TOKENS_PATH, USERS_PATH, type Versioned } from '../platform/private-nodes';
import { RecordCache } from '../platform/record-cache';
import { sha256, type PasswordHash } from './passwords';

export const ADMIN = 'admin';
/** The name under which QUORATE_ADMIN_TOKEN acts. No user can have it. */
export const TOKEN_USER = 'admin-token';
export const ADMIN_GRANTS: Grant[] = [{ role: 'admin', app: null, profile: null }];

export interface StoredUser {
  username: string;
  /** Tells it from an earlier user of that name, whose tokens must not come back to life. */
  uid: string;
  /** A login holds while this stays the same, so one write ends all of them. */
  loginEpoch: string;
  password: PasswordHash | null;
  oidc: { issuer: string; subject: string } | null;
  grants: Grant[];
  groupGrants: Grant[];
  disabled: boolean;
  createdAt: string;
}

export interface StoredLogin {
  username: string;
  loginEpoch: string;
  method: 'password' | 'oidc';
  expiresAt: number;
}

export interface StoredToken {
  name: string;
  owner: string;
  /** Null for {@link TOKEN_USER}. */
  ownerUid: string | null;
  grants: Grant[] | null;
  createdAt: string;
  expiresAt: string | null;
}

export function newUser(username: string, fields: Partial<StoredUser>): StoredUser {
  const blank = { password: null, oidc: null, grants: [], groupGrants: [], disabled: false };
  const ids = { uid: randomUUID(), loginEpoch: randomUUID() };
  return { username, ...ids, ...blank, createdAt: new Date().toISOString(), ...fields };
}

export function grantsOfUser({ grants, groupGrants }: StoredUser): Grant[] {
  return [...grants, ...groupGrants];
}

export function userPath(username: string): string {
  return childPath(USERS_PATH, escapeName(username));
}

/** A login or a token is stored under this, so the tree and its backups hold nothing that lets anyone in. */
export function idOfSecret(secret: string): string {
  return sha256(secret).toString('hex');
}

/** Users, logins and tokens. They are znodes, so they outlive this process and hold on every copy of the API. */
@Injectable()
export class Accounts implements OnModuleInit {
  readonly users: RecordCache<StoredUser>;
  readonly logins: RecordCache<StoredLogin>;
  readonly tokens: RecordCache<StoredToken>;

  constructor(link: EnsembleLink) {
    this.users = new RecordCache(link, USERS_PATH);
    this.logins = new RecordCache(link, LOGINS_PATH);
    this.tokens = new RecordCache(link, TOKENS_PATH);
  }

  async onModuleInit(): Promise<void> {
    await Promise.all([this.users.open(), this.logins.open(), this.tokens.open()]);
  }

  async cachedUser(username: string): Promise<StoredUser | undefined> {
    return (await this.users.find(escapeName(username)))?.value;
  }

  readUser(username: string): Promise<Versioned<StoredUser> | undefined> {
    return this.users.read(escapeName(username));
  }
}
