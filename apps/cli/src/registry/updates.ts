import type { InstanceChange, RegistryUpdate } from '@quorate/sdk';
import { isDeepStrictEqual } from 'node:util';
import { note, type OutputFlags, print } from '../outcome';
import { safeLine } from '../terminal';
import { describeInstance, endpointOf, metadataOf } from './describe';

type UpdateType = 'present' | 'joined' | 'changed' | 'left';

/** Null if nothing that is shown has changed, as when the platform rewrites a znode for stock consumers. */
function typeOf({ before, after }: InstanceChange, isFirst: boolean): UpdateType | null {
  if (after === undefined) return 'left';
  if (before === undefined) return isFirst ? 'present' : 'joined';
  return isDeepStrictEqual(describeInstance(before), describeInstance(after)) ? null : 'changed';
}

/** A line for each instance that has changed. One that has left is shown as it last was. */
export function printUpdate({ services, znodes }: RegistryUpdate, isFirst: boolean, flags: OutputFlags): void {
  const time = new Date().toISOString();
  const changedPaths = new Set(znodes.map(({ path }) => path));
  for (const { service, instances } of services) {
    for (const change of instances) {
      const type = typeOf(change, isFirst);
      if (type === null) continue;
      const instance = describeInstance((change.after ?? change.before)!);
      const { id, status, weight, reason } = instance;
      const state = type === 'left' ? [] : [status, `weight ${weight}`, metadataOf(instance), reason];
      const cells = [time, type.padEnd(7), service.name, id, endpointOf(instance), ...state];
      print(flags, { time, type, ...instance }, [safeLine(cells.filter(Boolean).join('  '))]);
    }
    for (const { path, problem } of service.problems.values()) {
      if (changedPaths.has(path)) note(`Left out ${path}: ${problem}.`);
    }
  }
}
