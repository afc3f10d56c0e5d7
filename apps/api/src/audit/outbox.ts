import { Injectable } from '@nestjs/common';
import { childPath, type Client, type WriteOp } from '@quorate/client';
import { randomUUID } from 'node:crypto';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring, OUTBOX_PATH, readJson, STAGED_PATH } from '../platform/private-nodes';
import type { AuditRecord } from './audit-record';

/** A larger record is staged beforehand, so that it takes no room from its change in the multi. */
const MAX_INLINE_BYTES = 16 * 1024;
const PART_BYTES = 512 * 1024;
/** No change takes this long from staging to commit. */
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

type StoredRecord = AuditRecord | { parts: string[] };

/** A record on its way into the outbox. */
export interface Envelope {
  /** To go into the change's own multi. */
  ops: WriteOp[];
  /** Call it before that multi. */
  stage(): Promise<void>;
  /** Call it if that multi has certainly failed. */
  discard(): Promise<void>;
}

export interface OutboxEntry {
  record: AuditRecord;
  /** The znodes that hold it. */
  paths: string[];
}

/** The audit records that are committed, each with its change, and not yet in the database. */
@Injectable()
export class Outbox {
  private readonly client: Client;

  constructor(
    link: EnsembleLink,
    private readonly acls: Acls,
  ) {
    this.client = link.client;
  }

  enclose(record: AuditRecord): Envelope {
    const acl = this.acls.private;
    const json = Buffer.from(JSON.stringify(record));
    const prefix = childPath(STAGED_PATH, randomUUID());
    const partCount = json.length > MAX_INLINE_BYTES ? Math.ceil(json.length / PART_BYTES) : 0;
    const parts = Array.from({ length: partCount }, (_, index) => `${prefix}-${index}`);
    const data = partCount > 0 ? JSON.stringify({ parts } satisfies StoredRecord) : json;
    const contentOf = (index: number): Buffer => json.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
    return {
      ops: [
        ...parts.map((path): WriteOp => ({ type: 'check', path })),
        { type: 'create', path: childPath(OUTBOX_PATH, 'record-'), data, acl, sequential: true },
      ],
      stage: async () =>
        void (await Promise.all(parts.map((path, index) => this.client.create(path, contentOf(index), { acl })))),
      discard: async () => void (await Promise.allSettled(parts.map((path) => this.client.delete(path)))),
    };
  }

  /** The names of the records, oldest first. */
  async names(): Promise<string[]> {
    return (await this.client.getChildren(OUTBOX_PATH)).sort();
  }

  /** Undefined if another copy of the API has moved it meanwhile. */
  async read(name: string): Promise<OutboxEntry | undefined> {
    const path = childPath(OUTBOX_PATH, name);
    const stored = (await readJson<StoredRecord>(this.client, path))?.value;
    if (!stored) return undefined;
    if (!('parts' in stored)) return { record: stored, paths: [path] };
    try {
      const parts = await Promise.all(stored.parts.map((part) => this.client.getData(part)));
      const record = JSON.parse(Buffer.concat(parts.map(({ data }) => data)).toString()) as AuditRecord;
      return { record, paths: [path, ...stored.parts] };
    } catch (error) {
      if (await this.client.exists(path)) throw error;
      return undefined;
    }
  }

  /**
   * The staged parts that are old enough to have been left by a process that died before its multi. Those that
   * outlast a full move of the outbox belong to no record.
   */
  async oldParts(): Promise<string[]> {
    const paths = (await this.client.getChildren(STAGED_PATH)).map((name) => childPath(STAGED_PATH, name));
    const stats = await Promise.all(paths.map((path) => this.client.exists(path)));
    return paths.filter((_, index) => Date.now() - (stats[index]?.ctime ?? Infinity) > ABANDONED_AFTER_MS);
  }

  async removeParts(paths: string[]): Promise<void> {
    await Promise.all(paths.map((path) => this.client.delete(path).catch(ignoring('NoNode'))));
  }
}
