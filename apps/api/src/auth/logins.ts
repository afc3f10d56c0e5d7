import { Injectable, type OnModuleInit } from '@nestjs/common';
import { childPath, type Client } from '@quorate/client';
import type { Role } from '@quorate/contract';
import { randomBytes } from 'node:crypto';
import { userRecord } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring, LOGINS_PATH, readJson } from '../platform/private-nodes';
import { sha256 } from './passwords';

export const LOGIN_LIFETIME_MS = 12 * 60 * 60 * 1000;

export interface Login {
  username: string;
  role: Role;
  expiresAt: number;
}

/** A login is stored under the hash of its secret, so the tree and its backups hold nothing that lets anyone in. */
export function loginIdOf(secret: string): string {
  return sha256(secret).toString('hex');
}

/** Who is logged in. Logins are znodes, so they outlive this process and hold on every copy of the API. */
@Injectable()
export class Logins implements OnModuleInit {
  private readonly client: Client;
  /** By path. It lets a user who is logged in see an outage, and read the audit log during it. */
  private readonly known = new Map<string, Login>();

  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly outbox: Outbox,
  ) {
    this.client = link.client;
  }

  async onModuleInit(): Promise<void> {
    await this.link.run(() =>
      this.client.watch(
        LOGINS_PATH,
        ({ type, path }) => (type === 'resync' ? this.known.clear() : this.known.delete(path)),
        { recursive: true },
      ),
    );
  }

  /** Gives the secret that proves the login. */
  async begin(username: string, role: Role, clientAddress: string): Promise<string> {
    await this.endAll(({ expiresAt }) => expiresAt <= Date.now());
    const secret = randomBytes(32).toString('base64url');
    const path = childPath(LOGINS_PATH, loginIdOf(secret));
    const data = JSON.stringify({ username, role, expiresAt: Date.now() + LOGIN_LIFETIME_MS } satisfies Login);
    const { ops } = this.outbox.enclose(userRecord('auth.login', username, clientAddress));
    await this.link.run(() =>
      this.client
        .multi([{ type: 'create', path, data, acl: this.acls.of('private') }, ...ops])
        .catch(ignoring('NodeExists')),
    );
    return secret;
  }

  async find(id: string): Promise<Login | undefined> {
    const path = childPath(LOGINS_PATH, id);
    const login = this.known.get(path) ?? (await this.link.run(() => this.load(path)));
    return login && login.expiresAt > Date.now() ? login : undefined;
  }

  async end(id: string, username: string, clientAddress: string): Promise<void> {
    const { ops } = this.outbox.enclose(userRecord('auth.logout', username, clientAddress));
    await this.link.run(() =>
      this.client.multi([{ type: 'delete', path: childPath(LOGINS_PATH, id) }, ...ops]).catch(ignoring('NoNode')),
    );
  }

  endAllOf(username: string): Promise<void> {
    return this.endAll((login) => login.username === username);
  }

  private async load(path: string): Promise<Login | undefined> {
    await this.client.sync();
    // Stored in the reply's own callback: a later step could come after the event that ends the login.
    return this.client.getData(path).then(({ data }) => {
      const login = JSON.parse(data.toString()) as Login;
      this.known.set(path, login);
      return login;
    }, ignoring('NoNode'));
  }

  private async endAll(isOver: (login: Login) => boolean): Promise<void> {
    const endIfOver = async (path: string): Promise<void> => {
      const login = (await readJson<Login>(this.client, path))?.value;
      if (login && isOver(login)) await this.client.delete(path).catch(ignoring('NoNode'));
    };
    await this.link.run(async () => {
      const ids = await this.client.getChildren(LOGINS_PATH);
      await Promise.all(ids.map((id) => endIfOver(childPath(LOGINS_PATH, id))));
    });
  }
}
