import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { WriteOp } from '@quorate/client';
import { Database } from '../database/database';
import { LiveEvents } from '../events/live-events';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls } from '../platform/acls';
import { BackgroundJob } from '../platform/background-job';
import { EnsembleLink } from '../platform/ensemble-link';
import { DATABASE_PATH, ignoring, OUTBOX_PATH, readJson } from '../platform/private-nodes';
import { AuditRepository } from './audit.repository';
import { Outbox } from './outbox';

const BATCH_RECORDS = 200;
/** Lets a release reach its listeners first, and a burst of releases share one write to the database. */
const MOVE_DELAY_MS = 50;

type Owner = Pick<Database, 'id' | 'location'>;

/**
 * Moves records from the outbox into the database. A record is deleted only after its row is stored, and storing it
 * again changes nothing, so each gets exactly one row, whatever crashes and however many copies of the API do this.
 */
@Injectable()
export class OutboxMover implements OnModuleInit, OnModuleDestroy {
  private readonly job: BackgroundJob;
  private oldParts: string[] = [];

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly outbox: Outbox,
    private readonly database: Database,
    private readonly repository: AuditRepository,
    private readonly events: LiveEvents,
  ) {
    this.job = new BackgroundJob('move audit records to the database', options.log, () =>
      link.run(() => this.moveAll()),
    );
  }

  async onModuleInit(): Promise<void> {
    await this.link.run(async () => {
      await this.claimOutbox();
      this.oldParts = await this.outbox.oldParts();
      await this.link.client.watch(OUTBOX_PATH, () => {
        this.job.schedule(MOVE_DELAY_MS);
        this.events.changed('audit');
      });
    });
    this.job.schedule(0);
  }

  onModuleDestroy(): Promise<void> {
    return this.job.stop();
  }

  /** Gives every acknowledged change its row. Without the ensemble, the rows that there are must do. */
  async catchUp(): Promise<void> {
    await this.link
      .run(() => this.link.client.sync())
      .then(
        () => this.job.run(),
        () => undefined,
      );
  }

  private async claimOutbox(): Promise<void> {
    const { client } = this.link;
    const { id, location } = this.database;
    const claim = JSON.stringify({ id, location } satisfies Owner);
    await client.create(DATABASE_PATH, claim, { acl: this.acls.private }).catch(ignoring('NodeExists'));
    if (this.options.adoptDatabase) await client.setData(DATABASE_PATH, claim);
    await this.checkOwner();
  }

  /** Gives the version of the claim. */
  private async checkOwner(): Promise<number> {
    const owner = await readJson<Owner>(this.link.client, DATABASE_PATH);
    if (owner?.value.id === this.database.id) return owner.version;
    throw new Error(
      `This ensemble's audit log is kept in another database, which was at ${owner?.value.location} when it was ` +
        `set up. Start with that one (--database or --data-dir), or add --adopt-database to go on in ` +
        `${this.database.location}, without the earlier history.`,
    );
  }

  private async moveAll(): Promise<void> {
    const names = await this.outbox.names();
    for (let start = 0; start < names.length; start += BATCH_RECORDS) {
      await this.move(names.slice(start, start + BATCH_RECORDS));
    }
    await this.outbox.removeParts(this.oldParts.splice(0));
  }

  private async move(names: string[]): Promise<void> {
    const [version, ...found] = await Promise.all([this.checkOwner(), ...names.map((name) => this.outbox.read(name))]);
    const entries = found.filter((entry) => entry !== undefined);
    await this.repository.append(entries.map(({ record }) => record));
    const deletions = entries.flatMap(({ paths }) => paths).map((path): WriteOp => ({ type: 'delete', path }));
    const removed = await this.link.client
      .multi([{ type: 'check', path: DATABASE_PATH, version }, ...deletions])
      .catch(ignoring('NoNode', 'BadVersion'));
    if (!removed) this.job.schedule(MOVE_DELAY_MS);
  }
}
