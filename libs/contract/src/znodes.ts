import { z } from 'zod';
import { listQuery, Text, Timestamp } from './http';

const Path = Text.max(4000).default('/');

export const ZnodeQuery = z.strictObject({ path: Path });
export type ZnodeQuery = z.infer<typeof ZnodeQuery>;

/** ZooKeeper's Stat. Its 64-bit ids are given as 0x and hex digits. */
export const ZnodeStat = z.object({
  czxid: z.string(),
  mzxid: z.string(),
  pzxid: z.string(),
  ctime: Timestamp,
  mtime: Timestamp,
  version: z.int(),
  cversion: z.int(),
  aversion: z.int(),
  ephemeralOwner: z.string().nullable(),
  dataLength: z.int(),
  numChildren: z.int(),
});
export type ZnodeStat = z.infer<typeof ZnodeStat>;

export const AclPermission = z.enum(['read', 'write', 'create', 'delete', 'admin']);
export type AclPermission = z.infer<typeof AclPermission>;

export const AclEntry = z.object({
  scheme: z.string(),
  id: z.string().describe('For the digest scheme, the user alone: the password hash is never shown'),
  permissions: z.array(AclPermission),
});
export type AclEntry = z.infer<typeof AclEntry>;

export const Znode = z.object({
  id: z.string(),
  path: z.string(),
  data: z.object({ encoding: z.enum(['utf8', 'base64']), value: z.string() }).nullable(),
  withheld: z.string().nullable().describe('Why `data` is null: the node is private, or its ACL shuts the API out'),
  stat: ZnodeStat.nullable().describe('Null if its ACL shuts the API out'),
  acl: z.array(AclEntry).nullable().describe('Null if its ACL shuts the API out'),
});
export type Znode = z.infer<typeof Znode>;

export const ZnodeChild = z.object({
  id: z.string(),
  path: z.string(),
  name: z.string(),
  stat: ZnodeStat.nullable().describe('Null if its ACL shuts the API out'),
});
export type ZnodeChild = z.infer<typeof ZnodeChild>;

export const ZnodeChildQuery = listQuery(['name']).extend({ path: Path });
export type ZnodeChildQuery = z.infer<typeof ZnodeChildQuery>;
