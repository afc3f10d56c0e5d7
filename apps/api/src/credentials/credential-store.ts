import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { WriteOp } from '@quorate/client';
import { credentialPath } from '@quorate/sdk';
import { NOBODY, type AuditEntry, type Origin } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import { ApiProblem } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import type { AccessRules, StoredCredential } from '../platform/access-rules';
import { applyRules, loadRules } from '../platform/acl-upkeep';
import { Acls } from '../platform/acls';
import { BackgroundJob } from '../platform/background-job';
import { EnsembleLink } from '../platform/ensemble-link';
import { grantOf, grantPath } from '../platform/path-policy';
import { ACCESS_PATH } from '../platform/private-nodes';

/** The rules are one znode, and must leave room in their multi. */
const MAX_RULES_BYTES = 900 * 1024;
/** Each copy checks this long after a change that its author has carried it through. */
const FOLLOW_UP_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export type CredentialId = Pick<StoredCredential, 'kind' | 'name'>;

/** Null for `next` revokes it. */
type Plan = (current: StoredCredential | undefined) => (AuditEntry & { next: StoredCredential | null }) | null;

export function idText({ kind, name }: CredentialId): string {
  return `${kind}:${name}`;
}

/** Changes a credential in one multi with its grant in the path policy and its audit record. The ACLs follow. */
@Injectable()
export class CredentialStore implements OnModuleInit, OnModuleDestroy {
  private readonly upkeep: BackgroundJob;
  private lastChange: Promise<unknown> = Promise.resolve();
  private graceTimer: NodeJS.Timeout | undefined;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly writer: AuditedWriter,
  ) {
    this.upkeep = new BackgroundJob('bring the ACLs in line with the credentials', log, async () => {
      await this.retireExpired();
      await link.run(() => applyRules(link.client, acls));
      this.awaitNextExpiry();
    });
  }

  async onModuleInit(): Promise<void> {
    await this.link.run(() => this.link.client.watch(ACCESS_PATH, () => this.upkeep.schedule(FOLLOW_UP_MS)));
    this.awaitNextExpiry();
  }

  async onModuleDestroy(): Promise<void> {
    await this.upkeep.stop();
    clearTimeout(this.graceTimer);
  }

  /** With every change that was acknowledged before now. */
  async all(): Promise<StoredCredential[]> {
    const { client } = this.link;
    await this.link.run(() => client.sync().then(() => loadRules(client, this.acls)));
    return this.acls.rules.credentials;
  }

  /**
   * Gives whether the ACLs have followed. If not, they do as soon as the ensemble lets them. Changes take turns: each
   * outdates the other writes to the rules and the releases under way, and a burst would let none of those through.
   */
  change(origin: Origin, id: CredentialId, plan: Plan): Promise<boolean> {
    const changing = this.lastChange.then(async () => {
      await this.write(origin, id, plan);
      return this.upkeep.run().then(
        () => true,
        () => false,
      );
    });
    this.lastChange = changing.catch(() => undefined);
    return changing;
  }

  private write(origin: Origin, id: CredentialId, plan: Plan): Promise<void> {
    return this.writer.change({ origin }, { path: ACCESS_PATH, target: idText(id) }, (node) => {
      const rules = JSON.parse(String(node?.data)) as AccessRules;
      const current = rules.credentials.find((credential) => idText(credential) === idText(id));
      const planned = plan(current);
      if (!planned) return null;
      const { next, ...entry } = planned;
      const credentials = [...rules.credentials.filter((other) => other !== current), ...(next ? [next] : [])];
      credentials.sort((a, b) => (idText(a) < idText(b) ? -1 : 1));
      const data = JSON.stringify({ ...rules, credentials } satisfies AccessRules);
      if (!current && Buffer.byteLength(data) > MAX_RULES_BYTES) {
        throw new ApiProblem('too-large', `${rules.credentials.length} credentials are all that fit. Revoke one.`);
      }
      return { ...entry, data, ops: this.opsFor(id, current, next) };
    });
  }

  private opsFor(id: CredentialId, current: StoredCredential | undefined, next: StoredCredential | null): WriteOp[] {
    const proofs = id.kind === 'app' ? [credentialPath(id.name)] : [];
    if (!next) return [grantPath(id), ...proofs].map((path) => ({ type: 'delete', path }));
    const grant = { path: grantPath(id), data: JSON.stringify(grantOf(next)) };
    if (current) return [{ type: 'setData', ...grant }];
    const acl = this.acls.private;
    return [grant, ...proofs.map((path) => ({ path }))].map((node) => ({ type: 'create', ...node, acl }));
  }

  /** Every copy tries. The version check lets one of them do it. */
  private async retireExpired(): Promise<void> {
    const isLive = ({ until }: { until: string }): boolean => Date.parse(until) > Date.now();
    for (const id of (await this.all()).filter(({ previous }) => !previous.every(isLive))) {
      await this.write(NOBODY, id, (current) => {
        if (!current || current.previous.every(isLive)) return null;
        const next = { ...current, previous: current.previous.filter(isLive) };
        return { next, action: 'credential.retire', summary: 'The old password ran out' };
      });
    }
  }

  private awaitNextExpiry(): void {
    clearTimeout(this.graceTimer);
    const ends = this.acls.rules.credentials.flatMap(({ previous }) => previous.map(({ until }) => Date.parse(until)));
    if (ends.length === 0) return;
    const delayMs = Math.min(Math.max(Math.min(...ends) - Date.now(), 1), MAX_TIMER_MS);
    this.graceTimer = setTimeout(() => this.upkeep.schedule(0), delayMs);
  }
}
