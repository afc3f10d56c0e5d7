import { hex, type NodeData } from '@quorate/client';
import { isObject, parseObject } from './json';
import { SERVICES_ROOT } from './names';

export type InstanceStatus = 'up' | 'suspect' | 'unhealthy' | 'draining';

/** What an instance says about itself. */
export interface InstanceRecord {
  readonly service: string;
  readonly id: string;
  readonly address: string;
  readonly port: number;
  /** Whether the port speaks TLS. */
  readonly secure: boolean;
  readonly metadata: Readonly<Record<string, string>>;
  /** In milliseconds since 1970. */
  readonly registeredAt: number;
}

export interface Instance extends InstanceRecord {
  /** `draining` if it has taken itself out of service, in Spring Cloud's way or in Curator's. */
  readonly status: InstanceStatus;
  /** The session that keeps it registered, in hex; null if it is persistent. */
  readonly sessionId: string | null;
}

/** A registration that cannot be used, and why. */
export interface BadInstance {
  readonly service: string;
  readonly id: string;
  readonly problem: string;
}

const SPRING_PAYLOAD = 'org.springframework.cloud.zookeeper.discovery.ZookeeperInstance';
const STATUS_KEY = 'instance_status';
const LATEST_DATE_MS = 8.64e15;

export function servicePath(service: string): string {
  return `${SERVICES_ROOT}/${service}`;
}

export function instancePath(service: string, id: string): string {
  return `${servicePath(service)}/${id}`;
}

export function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= 0xffff;
}

/** Curator's JSON, with the payload that Spring Cloud expects. */
export function encodeInstance({ service, id, address, port, secure, metadata, registeredAt }: InstanceRecord): string {
  const [open, close] = address.includes(':') ? ['://[', ']:'] : ['://', ':'];
  return JSON.stringify({
    name: service,
    id,
    address,
    port,
    sslPort: secure ? port : null,
    payload: { '@class': SPRING_PAYLOAD, id: service, name: service, metadata: { [STATUS_KEY]: 'UP', ...metadata } },
    registrationTimeUTC: registeredAt,
    serviceType: 'DYNAMIC',
    uriSpec: {
      parts: ['scheme', open, 'address', close, 'port'].map((value, index) => ({ value, variable: index % 2 === 0 })),
    },
  });
}

/** Reads Curator's JSON with any payload. The znode's path, not its content, says which instance it is. */
export function parseInstance(service: string, id: string, { data, stat }: NodeData): Instance | BadInstance {
  const json = parseObject(data);
  if (json === null) return { service, id, problem: 'its data is not a JSON object' };
  const { address, payload, registrationTimeUTC: time } = json;
  const secure = isPort(json.sslPort);
  const port = secure ? json.sslPort : json.port;
  if (typeof address !== 'string' || address === '') return { service, id, problem: 'it has no "address"' };
  if (!isPort(port)) return { service, id, problem: 'it has no "port" that is a number from 1 to 65535' };

  const metadata = isObject(payload) && isObject(payload.metadata) ? asText(payload.metadata) : {};
  const declared = metadata[STATUS_KEY]?.trim().toUpperCase() || 'UP';
  return {
    service,
    id,
    address,
    port,
    secure,
    metadata,
    registeredAt: typeof time === 'number' && time > 0 && time <= LATEST_DATE_MS ? time : stat.ctime,
    status: declared === 'UP' && json.enabled !== false ? 'up' : 'draining',
    sessionId: stat.ephemeralOwner === 0n ? null : hex(stat.ephemeralOwner),
  };
}

function asText(metadata: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(metadata).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}
