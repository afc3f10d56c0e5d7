import type { Host } from '@quorate/host';
import type { Member } from '@quorate/zab';
import type { Clients } from '../clients/clients';
import type { MemberAddress } from '../config/members';
import type { TreeApplication } from '../replication';

/** The member, as those who report on it see it. */
export interface Described {
  readonly host: Host;
  readonly clients: Clients;
  readonly member: Member;
  readonly application: TreeApplication;
  readonly members: readonly MemberAddress[];
  readonly port: number;
  readonly securePort: number;
  readonly isServing: boolean;
}

export function modeOf({ member, clients }: Described): string {
  return clients.isReadOnly ? 'read-only' : member.roleOf(clients.settings.myId);
}
