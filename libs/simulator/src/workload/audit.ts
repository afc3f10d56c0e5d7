import { posix } from 'node:path';
import type { Cluster } from '../cluster/cluster';
import type { Member } from '../cluster/member';
import { CLOSE_SESSION, getChildren, getData, SYNC } from '../wire/build';
import type { Request } from '../wire/messages';
import { newSession, type WireClient } from '../wire/wire-client';

const RETRY_MS = 100;
const TIMEOUT_MS = 4000;

/**
 * Runs the job in a new session on one member, and again until all its requests are answered: an epoch can end even
 * in a healthy ensemble. The job returns whether they were.
 */
async function visit(cluster: Cluster, member: Member, job: (client: WireClient) => Promise<boolean>): Promise<void> {
  const process = cluster.addClientProcess();
  for (let credentials = newSession(TIMEOUT_MS); ; await cluster.pass(RETRY_MS)) {
    const client = cluster.dial(process, member, credentials);
    if ((await client.welcomed) && (await job(client))) return void (await client.send(CLOSE_SESSION));
    credentials = client.conversation.welcome?.timeoutMs === 0 ? newSession(TIMEOUT_MS) : client.credentials;
  }
}

/** Has one request answered by this member, however long that takes. */
export function ask(cluster: Cluster, member: Member, request: Request): Promise<void> {
  const job = async (client: WireClient): Promise<boolean> => (await client.send(request)) !== undefined;
  return visit(cluster, member, job);
}

async function readSubtree(client: WireClient, path: string): Promise<boolean> {
  void client.send(getData(path));
  void client.send({ op: 'getAcl', path });
  const listing = await client.send(getChildren(path));
  const children = (listing?.result.children ?? []).map((name) => posix.join(path, name));
  const below = children.filter((child) => child !== '/zookeeper').map((child) => readSubtree(client, child));
  return listing !== undefined && (await Promise.all(below)).every(Boolean);
}

/** Commits a sync through each member and reads its whole tree, which puts every byte and Stat before the checks. */
export async function audit(cluster: Cluster, members: readonly Member[] = cluster.listed): Promise<void> {
  const job = async (client: WireClient): Promise<boolean> =>
    Boolean(await client.send(SYNC)) && readSubtree(client, '/');
  await Promise.all(members.map((member) => cluster.within(`${member.name} to serve`, visit(cluster, member, job))));
}
