const numbers = new Intl.NumberFormat();
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'always' });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const instants = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

export const formatNumber = (value: number): string => numbers.format(value);

export const formatMoment = (time: string | number): string => moments.format(new Date(time));

/** To the second, without the year: for events that are read side by side. */
export const formatInstant = (time: string | number): string => instants.format(new Date(time));

export const formatSpan = (since: string, until: string): string =>
  instants.formatRange(new Date(since), new Date(until));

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
