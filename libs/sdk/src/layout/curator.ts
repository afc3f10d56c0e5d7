import type { NodeData } from '@quorate/client';
import {
  type BadInstance,
  declaredWeight,
  type Flavour,
  type Instance,
  instancePath,
  type InstanceRecord,
  isPort,
} from './instances';
import { isObject, parseObject, sessionOf, timeOr } from './json';
import { restoreOwnValues, STATUS_KEY } from './rewrite';
import { judge } from './status';

// Curator's JSON, which Spring Cloud and Dubbo 3 use too, each with a payload class of its own.

const SPRING_PAYLOAD = 'org.springframework.cloud.zookeeper.discovery.ZookeeperInstance';
const DUBBO_PAYLOAD = 'org.apache.dubbo.registry.zookeeper.ZookeeperInstance';

/** The metadata key that holds an instance's own reason for being unhealthy. Absent while it is healthy. */
export const UNHEALTHY_KEY = 'quorate.unhealthy';

/** Where metadata goes without a payload. Curator ignores fields that it does not know. */
const METADATA_FIELD = 'quorateMetadata';

export interface EncodeOptions {
  /** `curator` has no payload, which is what any Curator consumer can read. Default: `spring`. */
  flavour?: 'spring' | 'curator';
  /** For an instance that cannot register itself. Its znode is to be created without a session. */
  persistent?: boolean;
  /** The instance's own reason for being unhealthy. */
  unhealthy?: string | null;
}

export function encodeInstance(record: InstanceRecord, options: EncodeOptions = {}): string {
  const { flavour = 'spring', persistent, unhealthy } = options;
  const { service, id, address, port, secure, registeredAt } = record;
  const [open, close] = address.includes(':') ? ['://[', ']:'] : ['://', ':'];
  const metadata = { [STATUS_KEY]: 'UP', ...record.metadata, [UNHEALTHY_KEY]: unhealthy ?? undefined };
  return JSON.stringify({
    name: service,
    id,
    address,
    port,
    sslPort: secure ? port : null,
    payload: flavour === 'spring' ? { '@class': SPRING_PAYLOAD, id: service, name: service, metadata } : null,
    [METADATA_FIELD]: flavour === 'spring' ? undefined : metadata,
    registrationTimeUTC: registeredAt,
    serviceType: persistent ? 'PERMANENT' : 'DYNAMIC',
    uriSpec: {
      parts: ['scheme', open, 'address', close, 'port'].map((value, index) => ({ value, variable: index % 2 === 0 })),
    },
  });
}

/**
 * Reads one registration with any payload. The znode's path, not its content, says which instance it is. The status
 * is by the instance's own word alone, until {@link judge} adds what others say.
 */
export function parseInstance(service: string, id: string, { data, stat }: NodeData): Instance | BadInstance {
  const path = instancePath(service, id);
  const bad = (problem: string): BadInstance => ({ service, id, path, problem });
  const json = parseObject(data);
  if (json === null) return bad('its data is not a JSON object');
  restoreOwnValues(json);
  const { address, payload } = json;
  const secure = isPort(json.sslPort);
  const port = secure ? json.sslPort : json.port;
  if (typeof address !== 'string' || address === '') return bad('it has no "address"');
  if (!isPort(port)) return bad('it has no "port" that is a number from 1 to 65535');

  const flavour = flavourOf(payload);
  const { [UNHEALTHY_KEY]: unhealthy = null, ...metadata } = asText(
    isObject(payload) ? payload.metadata : json[METADATA_FIELD],
  );
  return judge({
    service,
    id,
    address,
    port,
    secure,
    metadata,
    registeredAt: timeOr(json.registrationTimeUTC, stat.ctime),
    path,
    flavour,
    sessionId: sessionOf(stat),
    declared: { outOfService: outOfService(json, metadata), unhealthy, weight: declaredWeight(metadata, flavour) },
  });
}

function outOfService(json: Record<string, unknown>, metadata: Record<string, string>): string | null {
  const status = metadata[STATUS_KEY]?.trim() || 'UP';
  if (status.toUpperCase() !== 'UP') return `${STATUS_KEY} is ${status}`;
  return json.enabled === false ? 'enabled is false' : null;
}

function flavourOf(payload: unknown): Flavour {
  const payloadClass = isObject(payload) ? payload['@class'] : undefined;
  if (payloadClass === SPRING_PAYLOAD) return 'spring';
  return payloadClass === DUBBO_PAYLOAD ? 'dubbo3' : 'curator';
}

function asText(metadata: unknown): Record<string, string> {
  if (!isObject(metadata)) return {};
  const entries = Object.entries(metadata).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}
