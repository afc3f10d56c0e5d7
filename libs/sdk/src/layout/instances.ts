import type { SuspectCause } from '@quorate/client';
import { SERVICES_ROOT } from './names';

export type InstanceStatus = 'up' | 'suspect' | 'unhealthy' | 'draining';

/** Who or what says that an instance is not up. `self` is the instance itself. */
export type StatusCause = SuspectCause | 'operator' | 'check' | 'self';

/** Whose layout a registration has. The SDK writes `spring` by default. */
export type Flavour = 'spring' | 'curator' | 'dubbo3' | 'dubbo2';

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

/** A registration as its owner wrote it, without the platform's rewrite. */
export interface RegisteredInstance extends InstanceRecord {
  readonly path: string;
  readonly flavour: Flavour;
  /** The session that keeps it registered, in hex; null if it is persistent. */
  readonly sessionId: string | null;
  readonly declared: {
    /** How it has taken itself out of service, or null. */
    readonly outOfService: string | null;
    /** Why it finds itself unhealthy, or null. */
    readonly unhealthy: string | null;
    readonly weight: number;
  };
}

export interface Instance extends RegisteredInstance {
  readonly status: InstanceStatus;
  /** Null if it is up. */
  readonly cause: StatusCause | null;
  /** The cause in words, for people. Null if it is up. */
  readonly reason: string | null;
  /** Set while its session is suspect, even if it is draining. If it leaves like that, its session has expired. */
  readonly suspicion: SuspectCause | null;
  /** Its share of the calls, relative to the others: the operator's choice, or else its own. */
  readonly weight: number;
}

/** A registration that cannot be used, and why. */
export interface BadInstance {
  readonly service: string;
  readonly id: string;
  readonly path: string;
  readonly problem: string;
}

export const MAX_WEIGHT = 10_000;
/** The metadata key for an instance's zone, as in Spring Cloud. */
export const ZONE_KEY = 'zone';

export function servicePath(service: string): string {
  return `${SERVICES_ROOT}/${service}`;
}

export function instancePath(service: string, id: string): string {
  return `${servicePath(service)}/${id}`;
}

export function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= 0xffff;
}

export function isWeight(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= MAX_WEIGHT;
}

/** Spring Cloud and Dubbo both keep an instance's own weight under this key, with different defaults. */
export function declaredWeight(metadata: Readonly<Record<string, string>>, flavour: Flavour): number {
  const weight = metadata.weight?.trim() ? Number(metadata.weight) : Number.NaN;
  if (weight >= 0) return Math.min(weight, MAX_WEIGHT);
  return flavour === 'dubbo2' || flavour === 'dubbo3' ? 100 : 1;
}
