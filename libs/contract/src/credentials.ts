import { z } from 'zod';
import { Line, listQuery, Timestamp } from './http';

/** Both are digest logins for the ZooKeeper port: an app's for its instances, an operator's for tools like zkCli.sh. */
export const CredentialKind = z.enum(['app', 'operator']);
export type CredentialKind = z.infer<typeof CredentialKind>;

export const ServiceCredential = z.object({
  id: z.string().describe('As kind:name'),
  kind: CredentialKind,
  name: z.string(),
  user: z.string().describe('The digest user, as sessions and ACLs show it'),
  issuedAt: Timestamp.describe('Of the current password'),
  issuedBy: z.string(),
  previousUntil: Timestamp.nullable().describe('Until when passwords from before a rotation still work'),
});
export type ServiceCredential = z.infer<typeof ServiceCredential>;

export const CredentialQuery = listQuery(['name', 'id', 'kind', 'issuedAt']).extend({
  kind: CredentialKind.optional(),
});
export type CredentialQuery = z.infer<typeof CredentialQuery>;

export const NewCredential = z.strictObject({
  kind: CredentialKind.default('app'),
  name: Line.trim().min(1).max(200),
});
export type NewCredential = z.infer<typeof NewCredential>;

export const Rotation = z
  .strictObject({
    graceSeconds: z.int().min(0).max(2_592_000).default(86_400).describe('How long the old password still works'),
  })
  .prefault({});
export type Rotation = z.infer<typeof Rotation>;

export const IssuedCredential = ServiceCredential.extend({
  secret: z.string().describe('As user:password, for QUORATE_CREDENTIAL or `addauth digest`. It is shown only now'),
});
export type IssuedCredential = z.infer<typeof IssuedCredential>;

/** What the ZooKeeper port gives away. */
export const Exposure = z.object({
  pathPolicy: z.boolean().describe('Whether the server enforces the path policy. Apache ZooKeeper cannot'),
  trustedNetworks: z.array(z.string()),
  findings: z.array(z.string()).describe('Each says what is exposed and what to do, fit to show to a person'),
});
export type Exposure = z.infer<typeof Exposure>;
