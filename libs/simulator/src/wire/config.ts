/** The ids in a member list, as a reconfig request or /zookeeper/config has it. */
export function memberIds(lines: string, role: 'participant' | 'observer'): number[] {
  const pattern = new RegExp(String.raw`server\.(\d+)=[^\s,]*:${role}`, 'g');
  return Array.from(lines.matchAll(pattern), ([, id]) => Number(id)).sort();
}
