import { Injectable } from '@nestjs/common';
import type { AuditDetail, AuditExportQuery, AuditQuery, AuditRow, ReleaseQuery } from '@quorate/contract';
import type { ContextChange } from '@quorate/sdk';
import { Readable } from 'node:stream';
import type { Caller } from '../auth/access';
import { asOutage } from '../database/queries';
import { ApiProblem } from '../http/api-problem';
import type { Page } from '../http/paging';
import { CSV_HEAD, csvOf } from './audit-csv';
import { AuditList } from './audit-list';
import { scopeOfRow } from './audit-scope';
import { AuditRepository } from './audit.repository';
import { ConfigHistory } from './config-history';
import { OutboxMover } from './outbox-mover';

/** Reads the audit log. Each read first empties the outbox, so it shows every change acknowledged before it. */
@Injectable()
export class AuditService {
  constructor(
    private readonly repository: AuditRepository,
    private readonly lister: AuditList,
    private readonly history: ConfigHistory,
    private readonly mover: OutboxMover,
  ) {}

  list(caller: Caller, query: AuditQuery): Promise<Page<AuditRow>> {
    return this.read(() => this.lister.page(query, caller.scopesOf('audit:read')));
  }

  /** The first rows are read before this settles, so that an outage gets a 503 and not an empty file. */
  async export(caller: Caller, query: AuditExportQuery): Promise<Readable> {
    const batches = this.lister.batches(query, caller.scopesOf('audit:read'));
    const first = await this.read(() => batches.next());
    async function* lines(): AsyncGenerator<string> {
      yield CSV_HEAD + csvOf(first.done ? [] : first.value);
      for await (const rows of batches) yield csvOf(rows);
    }
    return Readable.from(lines(), { objectMode: false });
  }

  async get(caller: Caller, id: string): Promise<AuditDetail> {
    const row = await this.read(() => this.repository.find(id));
    if (!row || !caller.may('audit:read', scopeOfRow(row)))
      throw new ApiProblem('not-found', `The audit log has no row ${id}.`);
    return row;
  }

  listRevisions(context: string, query: ReleaseQuery): Promise<Page<AuditRow>> {
    return this.read(() => this.repository.listRevisions(context, query));
  }

  findRevision(context: string, revision: number): Promise<AuditDetail | undefined> {
    return this.read(() => this.repository.findRevision(context, revision));
  }

  changesOfRevisions(context: string, from: number, to: number): Promise<ContextChange[][]> {
    return this.read(() => this.history.changesOfRevisions(context, from, to));
  }

  private read<Result>(query: () => Promise<Result>): Promise<Result> {
    return this.mover.catchUp().then(query).catch(asOutage('The audit log', 'Changes are still recorded meanwhile.'));
  }
}
