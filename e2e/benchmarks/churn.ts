// Resident memory of one member while sessions, watches, ACLs and znodes come and go. No name or ACL is used twice,
// so whatever the server forgets to free adds up.
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { connect, digestCredential, digestIdentity, Permission } from '@quorate/client';
import type { Bench } from './harness/bench';
import { counted, range, repeat } from './harness/timing';
import { quorate, withClusters } from './server/cluster';

const SESSIONS_AT_ONCE = 16;
const NODES_PER_SESSION = 50;
const SAMPLES = 12;
const NOISE = randomBytes(1 << 16);

/** From 1 byte to 64 KiB, with each power of two as likely as the next. */
const anyValue = (): Buffer => NOISE.subarray(0, 1 + randomInt(2 ** randomInt(17)));
const ignore = (): void => undefined;

/** It leaves its watches and half of its znodes for the server to clean up. */
async function liveOneSession(connectString: string): Promise<void> {
  const user = randomUUID();
  const client = await connect(connectString, { auth: [digestCredential(user, 'secret')] });
  const own = { perms: Permission.All, ...digestIdentity(user, 'secret') };
  const anyAcl = () => [own, { perms: Permission.Read, scheme: 'digest', id: `${randomUUID()}:hash` }];
  const nodes = range(NODES_PER_SESSION).flatMap((index) => {
    const path = `/${user}-${index}`;
    const ephemeral = index % 2 === 0;
    return [
      client.create(path, anyValue(), { ephemeral, acl: anyAcl() }),
      client.getData(path, { watch: ignore }),
      client.getChildren(path, { watch: ignore }),
      client.exists(`${path}-never`, { watch: ignore }),
      client.setData(path, anyValue()),
      client.setAcl(path, anyAcl()),
      ephemeral ? client.watch(path, ignore, { recursive: index % 4 === 0 }) : client.delete(path),
    ];
  });
  await Promise.all(nodes);
  await client.close();
}

export function run(bench: Bench): Promise<void> {
  const seconds = bench.size(bench.options.minutes * 60, 6);
  return withClusters([quorate()], 1, async ([cluster]) => {
    bench.section(`Resident memory under churn, with ${NODES_PER_SESSION} znodes in each session`);
    let sessions = 0;
    let going = true;
    const churn = async (): Promise<void> => {
      for (; going; sessions++) await liveOneSession(cluster.ensemble.connectString);
    };
    const sampling = repeat(SAMPLES, async (index) => {
      await pause((seconds * 1000) / SAMPLES);
      const mb = cluster.residentMb();
      bench.record(
        `After ${Math.round((seconds * (index + 1)) / SAMPLES)} s and ${counted(sessions)} sessions`,
        mb,
        'MB',
      );
      return mb;
    }).finally(() => (going = false));
    const [samples] = await Promise.all([sampling, ...range(SESSIONS_AT_ONCE).map(churn)]);
    const peakOfThird = (third: number) =>
      Math.max(...samples.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3));
    bench.record(
      'Growth of the peak, from the middle third to the last',
      (peakOfThird(2) / peakOfThird(1) - 1) * 100,
      '%',
    );
  });
}
