import { z } from 'zod';
import { Engine } from './ensemble';
import { InstanceMatch } from './instances';
import { InstanceCounts, Service } from './services';

export const Overview = z.object({
  engine: Engine,
  database: z.enum(['sqlite', 'postgres']),
  trustedNetworks: z.array(z.string()).describe('Where anonymous clients may register, discover and read config from'),
  serviceCount: z.int(),
  instances: InstanceCounts,
  troubledServiceCount: z.int(),
  troubledServices: z.array(Service).describe('The worst 20 of those with a flag, or a suspect or unhealthy instance'),
  troubledInstances: z.array(InstanceMatch).describe('Up to 50 that are not up: unhealthy, suspect, then draining'),
  contextCount: z.int(),
  warnings: z.array(z.string()).describe("Gaps in the ACLs of the platform's roots"),
});
export type Overview = z.infer<typeof Overview>;

/** What the ensemble's engine can do, as far as it changes the meaning of a status. */
export const Abilities = z.object({
  suspectMarks: z.boolean().describe('False on Apache ZooKeeper, where a crash shows only when its session expires'),
});
export type Abilities = z.infer<typeof Abilities>;
