import { Op, readAcl, type Reader, readStat } from '@quorate/protocol';

const text = (from: Reader) => from.nullableString();
/** Lists of names come in no particular order. */
const names = (from: Reader) => from.list(text).sort();

/** Nor do the identities that replace an `auth` entry. */
function acl(from: Reader): string[] {
  const entries = readAcl(from).map(({ perms, scheme, id }) => `${scheme} ${id} ${perms}`);
  return entries.filter((entry) => entry.startsWith('digest')).length > 1 ? entries.sort() : entries;
}

function multiResults(from: Reader) {
  const results: unknown[] = [];
  for (;;) {
    const [op, done, error] = [from.int(), from.bool(), from.int()];
    if (done) return { results, end: [op, error] };
    const result = op === Op.Error ? { code: from.int() } : readBody(op, from);
    // Before 3.9, every create in a multi is answered like the plain one.
    results.push(op === Op.Create2 ? { op: Op.Create, error, path: result.path } : { op, error, ...result });
  }
}

export function readBody(op: number, from: Reader): Record<string, unknown> {
  switch (op) {
    case Op.Create:
    case Op.Sync:
      return { path: text(from) };
    case Op.Create2:
    case Op.CreateContainer:
    case Op.CreateTtl:
      return { path: text(from), stat: readStat(from) };
    case Op.Exists:
    case Op.SetData:
    case Op.SetAcl:
      return { stat: readStat(from) };
    case Op.GetData:
      return { data: text(from), stat: readStat(from) };
    case Op.GetAcl:
      return { acl: acl(from), stat: readStat(from) };
    case Op.GetChildren:
    case Op.GetEphemerals:
      return { names: names(from) };
    case Op.GetChildren2:
      return { names: names(from), stat: readStat(from) };
    case Op.GetAllChildrenNumber:
    case Op.AddWatch:
      return { number: from.int() };
    case Op.Sasl:
      return { token: text(from) };
    case Op.WhoAmI:
      return { identities: from.list(() => `${text(from)} ${text(from)}`).sort() };
    case Op.Multi:
    case Op.MultiRead:
      return multiResults(from);
    default:
      return {};
  }
}
