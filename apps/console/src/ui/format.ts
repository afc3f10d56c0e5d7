const numbers = new Intl.NumberFormat();
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'always' });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const formatNumber = (value: number): string => numbers.format(value);

export const formatMoment = (time: string | number): string => moments.format(new Date(time));

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** A negative age is a server whose clock is ahead of the browser's. */
export function formatAge(ageMs: number): string {
  const unit = units.find(([, lengthMs]) => ageMs >= lengthMs);
  return unit ? relative.format(-Math.floor(ageMs / unit[1]), unit[0]) : 'just now';
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${formatNumber(Math.round(ms / 100) / 10)} s`;
}

export function formatEndpoint(address: string, port: number | null): string {
  if (port === null) return address;
  return address.includes(':') && !address.startsWith('[') ? `[${address}]:${port}` : `${address}:${port}`;
}
