import type { DiskCall } from '../world/volume';
import { type Fault, immediate } from './fault';

const NEEDS_SPACE: readonly DiskCall[] = ['create', 'write', 'writeSynced'];
const MAY_FAIL: readonly DiskCall[] = [...NEEDS_SPACE, 'sync', 'syncDirectory', 'truncate', 'rename', 'remove', 'read'];

function failing(name: string, code: string, calls: readonly DiskCall[], probabilities: number[]): Fault {
  return {
    name,
    weight: 1.5,
    inject({ dice, victim, strike }) {
      const { volume } = victim().machine;
      const probability = dice.pick(probabilities);
      volume.failure = (call) => {
        if (!calls.includes(call) || !dice.chance(probability)) return undefined;
        strike();
        return code;
      };
      return () => (volume.failure = null);
    },
  };
}

export const DISK_FAULTS: Fault[] = [
  failing('full disk (ENOSPC)', 'ENOSPC', NEEDS_SPACE, [1]),
  failing('failing disk (EIO)', 'EIO', MAY_FAIL, [0.05, 0.2, 1]),
  immediate('slow fsync', 2, ({ dice, victim }) => {
    const { volume } = victim().machine;
    volume.extraSyncMs = dice.scale(10, 2000);
    return () => (volume.extraSyncMs = 0);
  }),
];
