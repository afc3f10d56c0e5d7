import { type Client, ClientError } from '@quorate/client';
import { nameProblem, RegistryView, type RegistryViewOptions, type ServiceView } from '@quorate/sdk';
import { ExitCode, note, print, reporting } from '../outcome';
import { untilSignalled } from '../signals';
import { counted, table } from '../terminal';
import { type ConnectionFlags, openSession, using } from '../znodes/session';
import { describeInstance, endpointOf, inOrder, metadataOf, warningsOf } from './describe';
import { printUpdate } from './updates';

const STATUSES = ['up', 'suspect', 'unhealthy', 'draining'] as const;

export interface ServicesFlags extends ConnectionFlags {
  watch?: boolean;
}

export function showServices(service: string | undefined, flags: ServicesFlags): Promise<void> {
  return reporting(flags, async () => {
    const problem = service === undefined ? null : nameProblem(service);
    if (problem !== null) throw new Error(`Invalid service name ${JSON.stringify(service)}: ${problem}`);
    await using(openSession(flags, { renewSession: flags.watch }), async (client) => {
      if (flags.watch) return watch(client, service, flags);
      const view = await open(client, { service });
      if (service === undefined) listServices(view, flags);
      else if (view.services.get(service)?.isRegistered) listInstances(view.services.get(service)!, flags);
      else if (view.denied.size === 0) throw new ClientError('NoNode', `No service is named ${service} (NoNode)`);
    });
  });
}

async function open(client: Client, options: RegistryViewOptions): Promise<RegistryView> {
  const view = await RegistryView.open(client, options);
  if (view.denied.size > 0) {
    const [first] = view.denied;
    note(
      `ACLs hide ${counted(view.denied.size, 'znode')} of the registry, such as ${first}. Add --credential to see all.`,
    );
    process.exitCode = ExitCode.Denied;
  }
  return view;
}

function listServices(view: RegistryView, flags: ServicesFlags): void {
  const services = inOrder(view.services).filter(({ isRegistered }) => isRegistered);
  const rows = services.map((service) => [
    service.name,
    ...STATUSES.map((status) => service.counts[status]),
    warningsOf(service).join('; ') || '-',
  ]);
  const heading = ['SERVICE', ...STATUSES.map((status) => status.toUpperCase()), 'WARNINGS'];
  print(
    flags,
    services.map(({ name, counts, problems, flavours }) => ({ name, ...counts, unreadable: problems.size, flavours })),
    table([heading, ...rows]),
  );
}

function listInstances(service: ServiceView, flags: ServicesFlags): void {
  const instances = inOrder(service.instances).map(describeInstance);
  const rows = instances.map((instance) => [
    instance.id,
    endpointOf(instance),
    instance.status,
    instance.weight,
    metadataOf(instance) || '-',
    instance.reason ?? '-',
  ]);
  print(flags, instances, table([['ID', 'ADDRESS', 'STATUS', 'WEIGHT', 'METADATA', 'REASON'], ...rows]));
  for (const { path, problem } of inOrder(service.problems)) note(`Left out ${path}: ${problem}.`);
}

async function watch(client: Client, service: string | undefined, flags: ServicesFlags): Promise<void> {
  let isFirst = true;
  await open(client, {
    service,
    onChange(update) {
      printUpdate(update, isFirst, flags);
      if (update.afterGap && !isFirst) note('Up to date again.');
      isFirst = false;
    },
  });
  const signalled = untilSignalled();
  note(`Watching ${service ?? 'every service'}.`);
  client.onStateChange((state) => state === 'suspended' && note('The connection is lost. Trying again.'));
  await signalled;
}
