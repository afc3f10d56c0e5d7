import type { Input } from './bytes';
import { ERROR, EVENT_TYPES, type Result, type Stat, type WatchEvent } from './messages';
import { opName, readAcl, readSteps } from './requests';

const FAILED_STEP = -1;

function readStat(from: Input): Stat {
  return {
    czxid: from.long(),
    mzxid: from.long(),
    ctime: from.long(),
    mtime: from.long(),
    version: from.int(),
    cversion: from.int(),
    aversion: from.int(),
    ephemeralOwner: from.bigint(),
    dataLength: from.int(),
    numChildren: from.int(),
    pzxid: from.long(),
  };
}

/** The body of a reply without an error. */
export function readResult(opcode: number, from: Input): Result {
  const error = ERROR.ok;
  switch (opName(opcode)) {
    case 'create':
    case 'sync':
      return { error, path: from.text() };
    case 'create2':
    case 'createContainer':
    case 'createTtl':
      return { error, path: from.text(), stat: readStat(from) };
    case 'exists':
    case 'setData':
    case 'setAcl':
      return { error, stat: readStat(from) };
    case 'getData':
      return { error, data: from.text(), stat: readStat(from) };
    case 'reconfig':
      return { error, data: from.text() };
    case 'getAcl':
      return { error, acl: readAcl(from), stat: readStat(from) };
    case 'getChildren':
      return { error, children: from.list(() => from.text()).sort() };
    case 'getChildren2':
      return { error, children: from.list(() => from.text()).sort(), stat: readStat(from) };
    case 'multi':
    case 'multiRead':
      return {
        error,
        steps: readSteps(from, (step) => (step === FAILED_STEP ? { error: from.int() } : readResult(step, from))),
      };
    default:
      return { error };
  }
}

export function readEvent(from: Input): WatchEvent {
  const [type, , path] = [from.int(), from.int(), from.text()];
  return { type: EVENT_TYPES[type - 1], path };
}
