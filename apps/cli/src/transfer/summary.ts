import { hex } from '@quorate/client';
import type { Image } from '@quorate/quorum-server';
import { counted } from '../terminal';

export interface Summary {
  source: 'quorate' | 'zookeeper';
  createdAt: string;
  sourceEpoch: number;
  zxid: string;
  znodes: number;
  sessions: number;
}

export function summarize({ manifest, tree }: Image): Summary {
  const { zooKeeper, createdAt, epoch } = manifest;
  const counts = { znodes: tree.nodes.count, sessions: tree.sessions.size };
  const source = zooKeeper === undefined ? 'quorate' : 'zookeeper';
  return { source, createdAt, sourceEpoch: epoch, zxid: hex(zooKeeper?.zxid ?? tree.zxid), ...counts };
}

export function contentsOf({ znodes, sessions, source, sourceEpoch, zxid }: Summary): string {
  const held = counted(znodes, 'znode') + (source === 'zookeeper' ? ` and ${counted(sessions, 'session')}` : '');
  return `${held}, at epoch ${sourceEpoch}, zxid ${zxid}`;
}
