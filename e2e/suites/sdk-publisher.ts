import { randomUUID } from 'node:crypto';
import { type Client, digestCredential, digestIdentity, ensurePath, Permission } from '@quorate/client';
import {
  type Ack,
  ACKS_ROOT,
  appCredential,
  CANARIES_ROOT,
  CANARY_SECRETS_ROOT,
  canaryPaths,
  type CanarySelector,
  canaryState,
  CONFIG_ROOT,
  credentialPath,
  CREDENTIALS_ROOT,
  type KeyEdit,
  parseAck,
  planCanaryStart,
  planChangeSet,
  readStoredContext,
  SECRETS_ROOT,
} from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import type { Harness } from './harness';

/** Null removes a key. */
type Values = Record<string, string | null | { secret: string }>;

export const ORDERS = appCredential('orders', 'right');
export const PUBLISHER_AUTH = [digestCredential('platform', 'key')];
export const PUBLISHER_ONLY = [{ ...digestIdentity('platform', 'key'), perms: Permission.All }];
export const FOR_ORDERS = [...PUBLISHER_ONLY, { ...ORDERS.identity, perms: Permission.Read }];

export const aclAt = (path: string) => (path.includes('secrets/') ? FOR_ORDERS : undefined);

const editsOf = (values: Values): KeyEdit[] =>
  Object.entries(values).map(([key, value]) =>
    typeof value === 'object' && value !== null ? { key, value: value.secret, secret: true } : { key, value },
  );

/** What the platform does to the tree, on a bare server. Only the app `orders` has a credential. */
export class Publisher {
  constructor(readonly client: Client) {}

  static async on(harness: Harness): Promise<Publisher> {
    return new Publisher(await harness.client({ auth: PUBLISHER_AUTH })).prepare();
  }

  async prepare(): Promise<this> {
    const roots = [CONFIG_ROOT, SECRETS_ROOT, CANARIES_ROOT, CANARY_SECRETS_ROOT, ACKS_ROOT, CREDENTIALS_ROOT];
    for (const root of roots) await ensurePath(this.client, root);
    await this.client.create(credentialPath('orders'), '', { acl: FOR_ORDERS });
    return this;
  }

  /** One change set. */
  async release(byContext: Record<string, Values>): Promise<void> {
    const releases = Object.entries(byContext).map(async ([context, values]) => {
      const base = await readStoredContext(this.client, context);
      return { base, revision: base.revision + 1, edits: editsOf(values), aclAt };
    });
    await this.client.multi(planChangeSet(await Promise.all(releases)).ops);
  }

  async startCanary(context: string, selector: CanarySelector, values: Values) {
    const start = { id: randomUUID(), selector, edits: editsOf(values), aclAt };
    await this.client.multi(planCanaryStart(await readStoredContext(this.client, context), start).ops);
    return this.canaryOf(context);
  }

  async canaryOf(context: string) {
    const paths = canaryPaths(context);
    const results = await this.client.multiRead(paths.map((path) => ({ type: 'getData', path }) as const));
    const nodes = results.flatMap((result, at) => (result instanceof Error ? [] : [[paths[at], result] as const]));
    return canaryState(context, new Map(nodes));
  }

  /** Waits until the acknowledgements of `orders`, sorted by id, match these. */
  untilAcks(expected: object[]): Promise<Ack[]> {
    return waitUntil('the acknowledgements match', async () => {
      const paths = (await this.client.getChildren(`${ACKS_ROOT}/orders`)).map((id) => `${ACKS_ROOT}/orders/${id}`);
      const acks = await Promise.all(paths.sort().map(async (path) => parseAck(path, await this.client.getData(path))));
      expect(acks).toMatchObject(expected);
      return acks;
    });
  }
}
