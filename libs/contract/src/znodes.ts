import { z } from 'zod';
import { Line, listQuery, Text, Timestamp } from './http';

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
  ref: z.string().nullable().describe('For the digest scheme: stands for the hash, when the entry is sent back'),
  platform: z.boolean().describe("Whether it names the platform's own identity"),
});
export type AclEntry = z.infer<typeof AclEntry>;

/** A Stat does not tell a container, or a znode with a TTL, from a persistent one. */
export const ZnodeType = z.enum(['persistent', 'ephemeral']);
export type ZnodeType = z.infer<typeof ZnodeType>;

export const Znode = z.object({
  id: z.string(),
  path: z.string(),
  type: ZnodeType.nullable(),
  readOnly: z.string().nullable().describe('Why the browser does not change it, and where to do that; else null'),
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

export const ZnodeData = z
  .strictObject({ encoding: z.enum(['utf8', 'base64']).default('utf8'), value: Text })
  .refine(({ encoding, value }) => encoding === 'utf8' || z.base64().safeParse(value).success, {
    path: ['value'],
    error: 'is not base64',
  });
export type ZnodeData = z.infer<typeof ZnodeData>;

/** A digest entry needs its `ref` as it was read, or a `password`, or an `id` of the form user:hash. */
export const AclInput = z.strictObject({
  scheme: Line.trim().min(1),
  id: Line.trim(),
  permissions: z.array(AclPermission),
  ref: Line.nullish(),
  password: Line.min(1).optional(),
  platform: z.boolean().optional().describe("True names the platform's own identity, whatever the other fields say"),
});
export type AclInput = z.infer<typeof AclInput>;

const AclInputs = z.array(AclInput).min(1, 'must have an entry').max(200);
const Force = z.boolean().default(false).describe('Goes ahead even if it shuts the platform out');
const Version = z.int32().min(0);

export const NewZnode = z.strictObject({
  path: Path.unwrap(),
  data: ZnodeData.optional(),
  type: z.enum(['persistent', 'container']).default('persistent'),
  sequential: z.boolean().default(false),
  acl: AclInputs.optional().describe("By default, its parent's"),
  force: Force,
});
export type NewZnode = z.infer<typeof NewZnode>;

export const ZnodeEdit = z.strictObject({ path: Path.unwrap(), data: ZnodeData, version: Version });
export type ZnodeEdit = z.infer<typeof ZnodeEdit>;

export const ZnodeDeletion = z.strictObject({
  path: Path.unwrap(),
  version: z.string().regex(/^\d+$/, 'must be a number').transform(Number).pipe(Version),
  recursive: z.stringbool().default(false).describe('With all below it, at once; up to 1,000 znodes'),
});
export type ZnodeDeletion = z.infer<typeof ZnodeDeletion>;

export const AclChange = z.strictObject({ path: Path.unwrap(), acl: AclInputs, aversion: Version, force: Force });
export type AclChange = z.infer<typeof AclChange>;

/** What an {@link AclChange} would do. */
export const AclPreview = z.object({
  locksOut: z.boolean().describe('The platform could no longer read or repair the znode, so it needs `force`'),
  warnings: z.array(z.string()).describe('Who loses access, and what is opened to anyone'),
});
export type AclPreview = z.infer<typeof AclPreview>;

/** Who can do what to a znode on the ZooKeeper port, by its ACL and the path policy together. */
export const ZnodeAccess = z.object({
  path: z.string(),
  pathPolicy: z.boolean().describe('Whether the path policy narrows the ACL here'),
  principals: z.array(
    z.object({
      kind: z.enum(['platform', 'anyone', 'network', 'app', 'operator', 'other']),
      name: z.string(),
      permissions: z.array(AclPermission).describe('As in an ACL: create and delete concern its children'),
    }),
  ),
});
export type ZnodeAccess = z.infer<typeof ZnodeAccess>;

export const ZnodeSearch = z.strictObject({
  path: Path,
  q: Line.trim().min(1).describe('Keeps the znodes whose name has this text; with a "/" in it, whose path has'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type ZnodeSearch = z.infer<typeof ZnodeSearch>;

/** The result of a walk through the tree, shallow znodes first. */
export const ZnodeFindings = z.object({
  znodes: z.array(z.object({ id: z.string(), path: z.string(), permissions: z.array(AclPermission).optional() })),
  complete: z.boolean().describe('False if it stopped at a limit. Give a deeper `path`'),
  unreadable: z.int().describe('Znodes whose ACL shuts the platform out'),
});
export type ZnodeFindings = z.infer<typeof ZnodeFindings>;
