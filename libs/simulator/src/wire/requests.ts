import { type Input, Output } from './bytes';
import { type Acl, type Change, type Handshake, MODES, type NodeRead, type Request, WATCH_LISTS } from './messages';
import type { WatchList } from './messages';

const OPCODE = {
  create: 1,
  delete: 2,
  exists: 3,
  getData: 4,
  setData: 5,
  getAcl: 6,
  setAcl: 7,
  getChildren: 8,
  sync: 9,
  ping: 11,
  getChildren2: 12,
  check: 13,
  multi: 14,
  create2: 15,
  reconfig: 16,
  removeWatches: 18,
  createContainer: 19,
  createTtl: 21,
  multiRead: 22,
  setWatches: 101,
  setWatches2: 105,
  addWatch: 106,
  closeSession: -11,
} as const;

export type OpName = keyof typeof OPCODE;
const NAMES = new Map<number, OpName>(Object.entries(OPCODE).map(([name, code]) => [code, name as OpName]));

export function opName(opcode: number): OpName {
  const name = NAMES.get(opcode);
  if (name === undefined) throw new Error(`the simulator does not know the opcode ${opcode}`);
  return name;
}

export function readAcl(from: Input): Acl {
  return from.list(() => `${from.int()}:${from.text()}:${from.text()}`);
}

/** Reads the entries of a multi, in a request or a reply. */
export function readSteps<T>(from: Input, readStep: (opcode: number) => T): T[] {
  const steps: T[] = [];
  for (;;) {
    const [opcode, done] = [from.int(), from.byte(), from.int()];
    if (done) return steps;
    steps.push(readStep(opcode));
  }
}

export function readHandshake(from: Input): Handshake {
  return {
    timeoutMs: from.int(),
    sessionId: from.bigint(),
    password: from.text(),
    readOnly: !from.ended && from.byte() !== 0,
  };
}

export function readRequest(opcode: number, from: Input): Request {
  const op = opName(opcode);
  switch (op) {
    case 'create':
    case 'create2':
    case 'createContainer':
    case 'createTtl': {
      const fields = { path: from.text(), data: from.text(), acl: readAcl(from), mode: MODES[from.int()] };
      return { op: 'create', ...fields, ttlMs: op === 'createTtl' ? from.long() : 0, withStat: op !== 'create' };
    }
    case 'setData':
      return { op, path: from.text(), data: from.text(), version: from.int() };
    case 'setAcl':
      return { op, path: from.text(), acl: readAcl(from), version: from.int() };
    case 'delete':
    case 'check':
      return { op, path: from.text(), version: from.int() };
    case 'exists':
    case 'getData':
    case 'getChildren':
    case 'getChildren2':
      return { op, path: from.text(), watch: from.byte() !== 0 };
    case 'getAcl':
    case 'sync':
      return { op, path: from.text() };
    case 'multi':
      return { op, steps: readSteps(from, (step) => readRequest(step, from) as Change) };
    case 'multiRead':
      return { op, steps: readSteps(from, (step) => readRequest(step, from) as NodeRead) };
    case 'addWatch':
      return { op, path: from.text(), recursive: from.int() === 1 };
    case 'removeWatches':
      return { op, path: from.text(), type: from.int() };
    case 'setWatches':
    case 'setWatches2': {
      const seenZxid = from.long();
      const count = op === 'setWatches' ? 3 : 5;
      const lists = WATCH_LISTS.map((list, index) => [list, index < count ? from.list(() => from.text()) : []]);
      return { op: 'setWatches', seenZxid, paths: Object.fromEntries(lists) as Record<WatchList, string[]> };
    }
    case 'reconfig': {
      const [, , members] = [from.text(), from.text(), from.text(), from.long()];
      return { op, members };
    }
    case 'ping':
    case 'closeSession':
      return { op };
  }
}

export function handshakeFrame(seenZxid: number, { timeoutMs, sessionId, password, readOnly }: Handshake): Buffer {
  return new Output()
    .int(0)
    .long(seenZxid)
    .int(timeoutMs)
    .long(sessionId)
    .text(password)
    .byte(readOnly ? 1 : 0)
    .frame();
}

export function requestFrame(xid: number, request: Request): Buffer {
  return writeBody(new Output().int(xid).int(opcodeOf(request)), request).frame();
}

function opcodeOf(request: Request): number {
  if (request.op === 'setWatches') return OPCODE.setWatches2;
  if (request.op !== 'create') return OPCODE[request.op];
  if (request.mode === 'container') return OPCODE.createContainer;
  if (request.ttlMs) return OPCODE.createTtl;
  return request.withStat ? OPCODE.create2 : OPCODE.create;
}

function writeAcl(out: Output, acl: Acl): Output {
  return out.list(acl, (entry) => {
    const [perms, scheme, id] = entry.split(':');
    out.int(Number(perms)).text(scheme).text(id);
  });
}

function writeBody(out: Output, request: Request): Output {
  if ('path' in request) out.text(request.path);
  if ('data' in request) out.text(request.data);
  if ('acl' in request) writeAcl(out, request.acl);
  if ('version' in request) return out.int(request.version);
  if ('watch' in request) return out.byte(Number(request.watch));
  switch (request.op) {
    case 'create':
      out.int(MODES.indexOf(request.mode));
      return request.ttlMs ? out.long(request.ttlMs) : out;
    case 'multi':
    case 'multiRead':
      for (const step of request.steps) writeBody(out.int(opcodeOf(step)).byte(0).int(-1), step);
      return out.int(-1).byte(1).int(-1);
    case 'reconfig':
      return out.int(-1).int(-1).text(request.members).long(-1);
    case 'addWatch':
      return out.int(Number(request.recursive));
    case 'removeWatches':
      return out.int(request.type);
    case 'setWatches':
      out.long(request.seenZxid);
      for (const list of WATCH_LISTS) out.list(request.paths[list], (path) => out.text(path));
      return out;
    default:
      return out;
  }
}
