import { ErrorCode, EventType, Op, OPEN_ACL, Xid } from '@quorate/protocol';
import { request, Wire } from '../../../libs/quorum-server/src/testing/wire';
import { type Call, CONNECTIONS, QUOTA_LIMITS, QUOTA_NODE, type Round, writeBody, xidOf } from './calls';
import { readBody } from './replies';

export const SUPER_DIGEST = 'super:D/InIHSb7yEEbrWz8b9l71RjZJU=';
const ADMIN = CONNECTIONS;
const CHANGES = [1, 2, 5, 7, 14, 15, 19, 21, Op.CloseSession];

export type Frame = Record<string, unknown>;
type Link = Awaited<ReturnType<typeof Wire.open>>;

/**
 * One server under comparison. Its zxids, times and session ids are replaced by the number of the call or the
 * session that they came from, so they must match too. The `reference` is ZooKeeper 3.8: it gets one call at a
 * time, and its answers are brought up to 3.9. The other gets each round as one pipeline.
 */
export class Subject {
  private readonly links: Link[] = [];
  private readonly sessionIds: bigint[] = [0n];
  /** The writes that were not refused. */
  private readonly changes = [{ zxid: 0, sequence: 0 }];
  private readonly times = new Map<number, number>();
  private readonly roundZxids: number[] = [];
  private sequence = 0;

  constructor(
    private readonly port: number,
    private readonly reference: boolean,
  ) {}

  async open(): Promise<void> {
    for (let connection = 0; connection <= ADMIN; connection++) await this.connect(connection);
    await this.admin(Op.Auth, { type: 0, scheme: 'digest', data: 'super:test' });
    const create = (path, data) => this.admin(Op.Create, { path, data, acl: OPEN_ACL, flags: 0 });
    await create(QUOTA_NODE, null);
    await create(`${QUOTA_NODE}/zookeeper_limits`, QUOTA_LIMITS);
    await create(`${QUOTA_NODE}/zookeeper_stats`, 'count=0,bytes=0');
  }

  async close(): Promise<void> {
    await Promise.all(this.links.map(({ wire }) => wire.end()));
  }

  /** All that each connection is sent during the round, in order. */
  async play({ connection, calls, ends }: Round): Promise<Frame[][]> {
    const frames = Array.from({ length: CONNECTIONS }, (): Frame[] => []);
    if (!this.reference)
      this.links[connection].wire.send(...calls.map((call, at) => this.encode(call, this.sequence + at + 1)));
    for (const call of calls) {
      this.sequence++;
      frames[connection].push(
        ...(await (this.reference ? this.askReference(connection, call) : this.answerTo(connection, call))),
      );
    }
    for (const [at, frame] of frames[connection].entries()) {
      if (this.reference && frame.op === Op.CheckWatches) frame.error = frames[connection][at + 1].error;
    }
    const closing = calls[0].op === Op.CloseSession;
    if (ends) {
      const { wire, session } = this.links[connection];
      expect(await wire.next()).toBeNull();
      await this.connect(connection, closing ? undefined : session);
    }
    const events = await Promise.all(frames.map((_, index) => this.eventsSoFar(index)));
    for (const [index, own] of frames.entries()) {
      own.push(...events[index]);
      // A session's nodes go in no particular order.
      if (closing) own.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
    }
    this.roundZxids.push(this.changes.at(-1)!.zxid);
    return frames;
  }

  /** Reads every node as the super user, and deletes what the rounds have made. The events of that come last. */
  async takeTree(): Promise<unknown[]> {
    const nodes = await this.takeSubtree('/');
    return [...nodes, ...(await Promise.all(this.links.map((_, index) => this.eventsSoFar(index))))];
  }

  private async takeSubtree(path: string): Promise<Frame[]> {
    const node: Frame = { path };
    for (const op of [Op.GetData, Op.GetAcl, Op.GetChildren])
      Object.assign(node, await this.admin(op, { path, watch: false }));
    const found = [node];
    for (const name of node.names as string[])
      found.push(...(await this.takeSubtree(`${path === '/' ? '' : path}/${name}`)));
    if (!/^\/(zookeeper(\/config|\/quota.*)?)?$/.test(path)) await this.admin(Op.Delete, { path, version: -1 });
    return found;
  }

  private async admin(op: Op, fields: Call['fields']): Promise<Frame> {
    this.sequence++;
    const [reply] = await this.ask(ADMIN, { op, fields });
    expect(reply).toMatchObject({ op, error: ErrorCode.Ok });
    return reply;
  }

  private async connect(connection: number, session?: Link['session']): Promise<void> {
    const link = await Wire.open(this.port, { ...session, timeoutMs: 60_000 });
    if (session === undefined) this.sessionIds.push(link.session!.sessionId);
    else expect(link.session).toEqual(session);
    this.links[connection] = link;
  }

  private encode(call: Call, sequence: number): Buffer {
    const zxidOf = (roundsAgo: number) => this.roundZxids.at(-1 - roundsAgo) ?? 0;
    return request(xidOf(call, sequence), call.op, (out) => writeBody(out, call, zxidOf));
  }

  private ask(connection: number, call: Call): Promise<Frame[]> {
    this.links[connection].wire.send(this.encode(call, this.sequence));
    return this.answerTo(connection, call);
  }

  private async askReference(connection: number, call: Call): Promise<Frame[]> {
    const probe = async (path) => (await this.ask(connection, { op: Op.GetAllChildrenNumber, fields: { path } }))[0];
    if (call.op === Op.Exists && !(call.cut! > 0)) {
      // Since 3.9.2, it needs the READ permission.
      const answer = await probe(call.fields.path);
      if (answer.error === ErrorCode.NoAuth) return [{ ...answer, op: Op.Exists }];
    }
    const frames = await this.ask(connection, call);
    if (call.op !== Op.SetWatches && call.op !== Op.SetWatches2) return frames;
    // ZooKeeper skips the READ check for the events that a client has missed.
    const shown: Frame[] = [];
    for (const frame of frames) {
      if (frame.event === undefined || (await probe(frame.path)).error !== ErrorCode.NoAuth) shown.push(frame);
    }
    return shown;
  }

  private async eventsSoFar(connection: number): Promise<Frame[]> {
    const frames = await this.ask(connection, { op: Op.Ping, fields: {} });
    expect(frames.pop()).toMatchObject({ op: Op.Ping, ownXid: true, error: ErrorCode.Ok });
    return frames;
  }

  /** The events that come before the reply, and the reply. */
  private async answerTo(connection: number, call: Call): Promise<Frame[]> {
    const { op } = call;
    const frames: Frame[] = [];
    for (;;) {
      const reply = await this.links[connection].wire.reply();
      if (reply === null) return [...frames, { closed: true }];
      const { xid, zxid, error, body } = reply;
      if (xid === Xid.WatchEvent) {
        frames.push({
          event: EventType[body.int()],
          state: body.int(),
          path: body.string(),
          error,
          rest: body.remaining,
        });
        continue;
      }
      const fields = error === ErrorCode.Ok ? readBody(op, body) : {};
      if (error === ErrorCode.Ok && CHANGES.includes(op)) this.changes.push({ zxid, sequence: this.sequence });
      const after = zxid < 0 ? zxid : this.changes.findLast((change) => change.zxid <= zxid)!.sequence;
      // ZooKeeper may leave bytes after an error, where no client reads.
      const rest = error === ErrorCode.Ok ? body.remaining : 0;
      return [
        ...frames,
        { op, ownXid: xid === xidOf(call, this.sequence), after, error, ...this.relabel(fields), rest },
      ];
    }
  }

  private relabel(fields): Frame {
    if (fields.results) return { ...fields, results: fields.results.map((result) => this.relabel(result)) };
    if (!fields.stat) return fields;
    const { czxid, mzxid, pzxid, ctime, mtime, ephemeralOwner } = fields.stat;
    const change = (zxid: number) => this.changes.findLast((one) => one.zxid === zxid)?.sequence;
    const fits = (zxid: number, timeMs: number) => {
      if (!this.times.has(zxid)) this.times.set(zxid, timeMs);
      return this.times.get(zxid) === timeMs && timeMs > 0 === zxid > 0;
    };
    const zxids = { czxid: change(czxid), mzxid: change(mzxid), pzxid: change(pzxid) };
    const times = { ctime: fits(czxid, ctime), mtime: fits(mzxid, mtime) };
    return {
      ...fields,
      stat: { ...fields.stat, ...zxids, ...times, ephemeralOwner: this.sessionIds.indexOf(ephemeralOwner) },
    };
  }
}
