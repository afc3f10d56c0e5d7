import type { Engine, Member, MemberRole } from '@quorate/contract';
import type { Tone } from '../ui/fields';
import { countOf } from '../ui/format';

export const engineNames: Record<Engine, string> = { quorate: 'Quorate', zookeeper: 'Apache ZooKeeper' };

export const roleLooks: Record<MemberRole, { label: string; tone?: Tone }> = {
  leader: { label: 'Leader', tone: 'primary' },
  standalone: { label: 'Standalone', tone: 'primary' },
  follower: { label: 'Follower', tone: 'success' },
  observer: { label: 'Observer', tone: 'info' },
  looking: { label: 'Electing', tone: 'warning' },
  unreachable: { label: 'Unreachable', tone: 'error' },
};

export const leads = ({ role }: Member): boolean => role === 'leader' || role === 'standalone';

/** A deposed leader may not know it yet, so the newest epoch decides. */
export function leaderOf(members: Member[]): Member | undefined {
  return members.filter(leads).sort((a, b) => (b.epoch ?? 0) - (a.epoch ?? 0))[0];
}

export interface Verdict {
  tone: 'success' | 'warning' | 'error';
  headline: string;
  detail: string;
}

export const OUT_OF_TOUCH: Verdict = { tone: 'error', headline: 'Out of touch', detail: 'Who leads is not known' };

export function verdictOn(members: Member[]): Verdict {
  const leader = leaderOf(members);
  const absent = members.filter(({ role }) => role === 'looking' || role === 'unreachable').length;
  const serving = `${members.length - absent} of ${countOf(members.length, 'member')} serving`;
  if (!leader) return { tone: 'error', headline: 'No leader in sight', detail: serving };
  const headline = `Member ${leader.id} leads`;
  if (leader.role === 'standalone') return { tone: 'success', headline, detail: 'It runs alone' };
  return { tone: absent > 0 ? 'warning' : 'success', headline, detail: serving };
}

/** What became of each member between two looks at the ensemble, the leader first. */
export function transitions(before: Member[], after: Member[]): Member[] {
  const earlier = new Map(before.map((member) => [member.id, member]));
  const changed = (member: Member): boolean => {
    const was = earlier.get(member.id);
    return was?.role !== member.role || (leads(member) && was.epoch !== member.epoch);
  };
  return after.filter(changed).sort((a, b) => Number(leads(b)) - Number(leads(a)));
}
