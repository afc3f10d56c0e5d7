// Times the config center's workflow through the HTTP API, on a small and a large context.
import { stringify } from 'yaml';
import { type Platform, startPlatform } from '../support/platform';
import type { Bench } from './harness/bench';
import { configKeys } from './harness/fixtures';
import { counted, elapsedMs, median, range } from './harness/timing';

const TARGET_MS = 1000;

async function measure(bench: Bench, platform: Platform, keyCount: number): Promise<void> {
  const context = `app${keyCount}`;
  const times = new Map<string, number[]>();
  async function step(name: string, method: string, path: string, body?: object) {
    let answer;
    const ms = await elapsedMs(async () => (answer = await platform.change(method, path, body)));
    times.set(name, [...(times.get(name) ?? []), ms]);
    return answer;
  }

  await platform.publish(context, { baseRevision: 0, set: configKeys(keyCount, 'first') });
  const schema = { additionalProperties: { additionalProperties: { type: 'string', maxLength: 100 } } };
  await platform.change('PUT', `/schemas/${context}`, { schema });
  for (const round of range(bench.size(7, 1))) {
    const { revision: baseRevision } = await step('Open it', 'GET', `/config/${context}`);
    const values = Object.entries(configKeys(keyCount, `round ${round}`));
    const edits = values.map(([key, value]) => ({ key, value }));
    const { version } = await step('Save a draft of every key', 'PATCH', `/drafts/${context}`, { baseRevision, edits });
    const changeSet = { releases: [{ context, baseRevision, draft: version }] };
    await step('Show its diff, with the schema check', 'POST', '/change-sets/preview', changeSet);
    await step('Publish it', 'POST', '/change-sets', changeSet);
    await step('Read the effective config', 'GET', `/config/${context},prod/effective`);
    await step('Search all keys and values', 'GET', '/config-search?q=key7');
    await step('Restore the first revision', 'POST', `/config/${context}/releases`, {
      baseRevision: baseRevision + 1,
      restore: 1,
    });
    const files = [{ name: `${context}.yaml`, content: stringify(Object.fromEntries(values)) }];
    await step('Preview the import of a YAML file', 'POST', '/change-sets/import', { files });
  }
  bench.section(`A context of ${counted(keyCount)} keys, through the API`);
  for (const [name, samples] of times) bench.record(name, median(samples), 'ms', TARGET_MS);
}

export async function run(bench: Bench): Promise<void> {
  const platform = await startPlatform();
  try {
    for (const keyCount of [20, 3000]) await measure(bench, platform, keyCount);
  } finally {
    await platform.stop();
  }
}
