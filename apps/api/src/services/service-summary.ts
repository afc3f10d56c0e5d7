import type { Check, InstanceCounts, Service, ServiceFlag } from '@quorate/contract';
import type { ServiceView } from '@quorate/sdk';

export const NO_INSTANCES: InstanceCounts = { total: 0, up: 0, suspect: 0, unhealthy: 0, draining: 0 };

/** Three quarters of the 1 MiB reply that stock clients refuse. */
const LARGE_LISTING_BYTES = 768 * 1024;

/** A service with nothing up is worse than any other. Otherwise, each failing instance and each flag counts one. */
const NONE_UP_TROUBLE = 1_000_000;

/** `view` is undefined for a service of which there is only a check. */
export function summarize(
  name: string,
  view: ServiceView | undefined,
  check: Check | undefined,
  notRewritable: number,
): Service {
  const { up, suspect, unhealthy, draining } = view?.counts ?? NO_INSTANCES;
  const bad = view?.problems.size ?? 0;
  const flags = view ? flagsOf(view, notRewritable) : [];
  const noneUp = flags.some(({ kind }) => kind === 'none-up');
  return {
    id: name,
    name,
    total: up + suspect + unhealthy + draining + bad,
    up,
    suspect,
    unhealthy: unhealthy + bad,
    draining,
    flavours: view?.flavours ?? [],
    flags,
    fallingBack: up === 0 && suspect + unhealthy > 0,
    check: check?.kind ?? null,
    consumerCount: view?.consumers.size ?? 0,
    overrideCount: view?.overrides.size ?? 0,
    trouble: (noneUp ? NONE_UP_TROUBLE : 0) + suspect + unhealthy + bad + flags.length,
  };
}

function flagsOf(view: ServiceView, notRewritable: number): ServiceFlag[] {
  // Dubbo 2 keeps its registrations elsewhere, where the others' consumers never meet them.
  const neighbours = view.flavours.filter((flavour) => flavour !== 'dubbo2');
  const messages: Record<ServiceFlag['kind'], string | false> = {
    'none-up': view.counts.up === 0 && noneUpMessage(view),
    'mixed-flavours':
      view.flavours.length > 1 &&
      `It mixes the flavours ${view.flavours.join(' and ')}, whose stock consumers ` +
        `${neighbours.length > 1 ? 'may fail on' : 'do not see'} each other's registrations. Give each flavour a name of its own.`,
    'bad-nodes':
      view.problems.size > 0 &&
      `${view.problems.size} of its registrations cannot be read. One is enough to fail a Curator lookup.`,
    'large-child-list':
      view.listingBytes >= LARGE_LISTING_BYTES &&
      `The list of its instances takes ${Math.round(view.listingBytes / 1024).toLocaleString('en')} KiB, and stock ` +
        'clients refuse a reply of 1,024 KiB. Split the service, or raise jute.maxbuffer on its consumers.',
    'not-rewritable':
      notRewritable > 0 &&
      `${notRewritable} of its nodes cannot be rewritten, so stock consumers are not told their status.`,
  };
  return Object.entries(messages).flatMap(([kind, message]) =>
    message ? [{ kind: kind as ServiceFlag['kind'], message }] : [],
  );
}

function noneUpMessage({ counts, problems, consumers }: ServiceView): string | false {
  if (counts.suspect + counts.unhealthy > 0)
    return 'No instance is up, so consumers are given the suspect and unhealthy ones.';
  if (counts.draining + problems.size > 0) return 'No instance is up, and consumers are given none.';
  return consumers.size > 0 && 'It has consumers, and no instance.';
}
