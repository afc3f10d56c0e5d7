import type { AckReport } from '@quorate/contract';
import { countOf, formatNumber } from '../ui/format';

/** Such as "48 of 50 applied, 2 rejected: retries: too many". */
export function summaryOf({ total, applied, rejected, pending, instances }: AckReport): string {
  const reasons = [
    ...new Set(instances.flatMap(({ status, reason }) => (status === 'rejected' && reason ? reason : []))),
  ];
  const others = reasons.length > 1 ? ` (and ${countOf(reasons.length - 1, 'other reason')})` : '';
  return [
    `${formatNumber(applied)} of ${formatNumber(total)} applied`,
    pending > 0 && `${formatNumber(pending)} pending`,
    rejected > 0 && `${formatNumber(rejected)} rejected${reasons.length > 0 ? `: ${reasons[0]}` : ''}${others}`,
  ]
    .filter(Boolean)
    .join(', ');
}
