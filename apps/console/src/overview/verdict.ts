import type { Overview } from '@quorate/contract';
import { countOf, formatNumber } from '../ui/format';

export const WORST_FIRST = ['unhealthy', 'suspect', 'draining'] as const;

export interface Verdict {
  tone: 'success' | 'warning' | 'error';
  headline: string;
  detail: string;
}

/** The answer to "what is unhealthy now?". A drain is somebody's intent, so by itself it is no trouble. */
export function verdictOn({ instances, serviceCount, troubledServiceCount, troubledServices }: Overview): Verdict {
  const present = WORST_FIRST.filter((status) => instances[status] > 0);
  const detail = [
    `${formatNumber(instances.up)} of ${countOf(instances.total, 'instance')} up in ${countOf(serviceCount, 'service')}`,
    ...present.map((status) => `${formatNumber(instances[status])} ${status}`),
  ].join(' · ');
  if (troubledServiceCount === 0) return { tone: 'success', headline: 'Nothing is unhealthy', detail };
  const isGrave =
    instances.unhealthy > 0 || troubledServices.some(({ flags }) => flags.some(({ kind }) => kind === 'none-up'));
  const headline = `${countOf(troubledServiceCount, 'service needs', 'services need')} attention`;
  return { tone: isGrave ? 'error' : 'warning', headline, detail };
}
