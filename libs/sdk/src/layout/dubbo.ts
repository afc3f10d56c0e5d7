import { createHash } from 'node:crypto';
import type { NodeData } from '@quorate/client';
import type { Consumer } from './consumers';
import { type BadInstance, declaredWeight, type Instance, isPort } from './instances';
import { sessionOf, timeOr } from './json';
import { DUBBO_ROOT } from './names';
import { judge } from './status';

// Dubbo 2 registers by interface, and the record is the znode's name: a URL, form-encoded as a whole.

/** Java's URLs are not the web's: a host may hold "_" or a zone, and parameters are not decoded a second time. */
const DUBBO_URL = /^([\w+.-]+):\/\/(?:[^/?]*@)?([^/?]+?)(?::(\d+))?(?:\/[^?]*)?(?:\?(.*))?$/s;

interface DubboUrl {
  protocol: string;
  address: string;
  port: number;
  parameters: Record<string, string>;
}

export function providersPath(service: string): string {
  return `${DUBBO_ROOT}/${service}/providers`;
}

function parseUrl(name: string): DubboUrl | null {
  const match = DUBBO_URL.exec(new URLSearchParams(`url=${name}`).get('url') ?? '');
  if (match === null) return null;
  const [, protocol, host, port, query = ''] = match;
  const pairs = query.split('&').flatMap((pair) => (pair === '' ? [] : [pair.split('=')]));
  const parameters = Object.fromEntries(pairs.map(([key, ...value]) => [key, value.join('=')]));
  return { protocol, address: host.replace(/^\[(.*)\]$/, '$1'), port: Number(port), parameters };
}

/** Short, and unique though one port may serve several versions of an interface. */
export function dubboId(name: string): string {
  const url = parseUrl(name);
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return url !== null && isPort(url.port) ? `${url.address}:${url.port}-${digest}` : digest;
}

export function parseDubboProvider(service: string, name: string, { stat }: NodeData): Instance | BadInstance {
  const identity = { service, id: dubboId(name), path: `${providersPath(service)}/${name}` };
  const url = parseUrl(name);
  if (url === null) return { ...identity, problem: 'its name is not an encoded URL' };
  const { protocol, address, port, parameters } = url;
  if (!isPort(port)) return { ...identity, problem: 'its URL has no port from 1 to 65535' };
  const disabled = parameters.disabled === 'true' || parameters.enabled === 'false';
  return judge({
    ...identity,
    address,
    port,
    secure: parameters['ssl-enabled'] === 'true',
    metadata: { protocol, ...parameters },
    registeredAt: timeOr(Number(parameters.timestamp), stat.ctime),
    flavour: 'dubbo2',
    sessionId: sessionOf(stat),
    declared: {
      outOfService: disabled ? 'its URL disables it' : null,
      unhealthy: null,
      weight: declaredWeight(parameters, 'dubbo2'),
    },
  });
}

export function parseDubboConsumer(service: string, name: string, { stat }: NodeData): Consumer {
  const url = parseUrl(name);
  return {
    service,
    id: dubboId(name),
    name: url?.parameters.application ?? null,
    host: url?.address ?? null,
    pid: Number(url?.parameters.pid) || null,
    since: stat.ctime,
    sessionId: sessionOf(stat),
  };
}
