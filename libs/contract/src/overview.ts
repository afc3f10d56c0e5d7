import { z } from 'zod';
import { Engine } from './ensemble';
import { InstanceCounts } from './services';

export const Overview = z.object({
  engine: Engine,
  database: z.enum(['sqlite', 'postgres']),
  trustedNetworks: z.array(z.string()).describe('Where anonymous clients may register, discover and read config from'),
  serviceCount: z.int(),
  instances: InstanceCounts,
  contextCount: z.int(),
  warnings: z.array(z.string()).describe("Gaps in the ACLs of the platform's roots"),
});
export type Overview = z.infer<typeof Overview>;
