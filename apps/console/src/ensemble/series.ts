import type { EnsembleSeries } from '@quorate/contract';

const KEPT_MS = 15 * 60_000;

/** Adds an answer that has only the latest samples to those read before. */
export function extendSeries(known: EnsembleSeries | undefined, latest: EnsembleSeries): EnsembleSeries {
  const samples = [...(known?.samples ?? []), ...latest.samples];
  const oldest = Date.parse(samples.at(-1)?.time ?? '') - KEPT_MS;
  return { ...latest, samples: samples.filter(({ time }) => Date.parse(time) >= oldest) };
}
