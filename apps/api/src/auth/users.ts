import { Inject, Injectable } from '@nestjs/common';
import { childPath, type Client, type WriteOp } from '@quorate/client';
import type { Role } from '@quorate/contract';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { userRecord } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { readOrCreatePrivateFile } from '../platform/private-file';
import { ignoring, readJson, USERS_PATH } from '../platform/private-nodes';
import { Logins } from './logins';
import { generatePassword, hashPassword, verifyPassword, type PasswordHash } from './passwords';

const ADMIN = 'admin';
const MIN_PASSWORD_LENGTH = 12;
const USERNAME = /^\w[\w.@-]*$/;

export interface User {
  role: Role;
  password: PasswordHash;
}

/** How to get in. */
export interface AdminAccess {
  /** Only at the start that generated it. */
  password?: string;
  /** If this data directory has it. */
  passwordFile?: string;
}

@Injectable()
export class Users {
  private readonly client: Client;

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly outbox: Outbox,
    private readonly logins: Logins,
  ) {
    this.client = link.client;
  }

  async find(username: string): Promise<User | undefined> {
    if (!USERNAME.test(username)) return undefined;
    return this.link.run(async () => {
      await this.client.sync();
      return (await readJson<User>(this.client, childPath(USERS_PATH, username)))?.value;
    });
  }

  /** Generates the admin's password at the first start, or when asked to. The file comes first, so no crash loses it. */
  async ensureAdmin(): Promise<AdminAccess> {
    const passwordFile = join(this.options.dataDir, 'admin-password');
    const exists = (await this.find(ADMIN)) !== undefined;
    if (exists && !this.options.resetAdminPassword) return existsSync(passwordFile) ? { passwordFile } : {};

    // Otherwise a file that is there is kept: it may be all that remembers the password of another ensemble.
    if (this.options.resetAdminPassword) await rm(passwordFile, { force: true });
    const password = await readOrCreatePrivateFile(passwordFile, generatePassword);
    if (password.length < MIN_PASSWORD_LENGTH) {
      throw new Error(
        `${passwordFile} holds fewer than ${MIN_PASSWORD_LENGTH} characters. Delete it to get a new one.`,
      );
    }
    const user: User = { role: 'admin', password: await hashPassword(password) };
    const [path, data] = [childPath(USERS_PATH, ADMIN), JSON.stringify(user)];
    const reset = this.outbox.enclose(userRecord('auth.password-reset', ADMIN, null));
    const ops: WriteOp[] = exists
      ? [{ type: 'setData', path, data }, ...reset.ops]
      : [{ type: 'create', path, data, acl: this.acls.of('private') }];
    await this.link.run(() => this.client.multi(ops).catch(ignoring('NodeExists')));
    if (exists) await this.logins.endAllOf(ADMIN);

    const stored = (await this.find(ADMIN))?.password;
    if (stored?.hash === user.password.hash || (await verifyPassword(password, stored)))
      return { password, passwordFile };
    // Another copy of the API was first, and has printed its own.
    await rm(passwordFile);
    return {};
  }
}
