import { Line } from '@quorate/contract';
import { nameProblem } from '@quorate/sdk';

/** The name of a service or an instance that is about to become part of a znode's path. */
export const Name = Line.superRefine((name, context) => {
  const problem = nameProblem(name);
  if (problem !== null) context.addIssue(`is no name: ${problem}`);
});

/** Parts `service/id`. The name of a service holds no "/". */
export function splitKey(key: string): [service: string, id: string] {
  const slash = key.indexOf('/');
  return [key.slice(0, slash), key.slice(slash + 1)];
}
