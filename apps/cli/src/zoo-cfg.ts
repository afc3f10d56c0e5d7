import { readZooCfg, type ServerOptions } from '@quorate/quorum-server';
import { printLog } from './log';

/** A member as zoo.cfg, its number and the environment describe it. */
export async function readMemberOptions(path: string, myId: number | undefined): Promise<ServerOptions> {
  const { options, warnings } = await readZooCfg(path, { myId });
  for (const warning of warnings) printLog('warn', warning);
  return { ...options, peerSecret: process.env.QUORATE_PEER_SECRET?.trim() };
}
