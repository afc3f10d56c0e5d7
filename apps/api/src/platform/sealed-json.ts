import type { Client } from '@quorate/client';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ApiProblem } from '../http/api-problem';
import type { Vault } from './vault';

/** Leaves room in a request for the znode's path and an audit record. */
const MARGIN_BYTES = 32 << 10;

/** A znode's data for a value that may hold secrets. It is compressed, to have room for a whole context. */
export function sealJson(what: string, value: unknown, vault: Vault, { maxRequestBytes }: Client): string {
  const sealed = vault.seal(gzipSync(JSON.stringify(value), { level: 1 }).toString('base64'));
  const limit = maxRequestBytes - MARGIN_BYTES;
  if (sealed.length <= limit) return sealed;
  const [size, most] = [sealed.length, limit].map((bytes) => bytes.toLocaleString('en'));
  throw new ApiProblem('too-large', `This ${what} takes ${size} bytes, and may take ${most}. Put fewer keys in it.`);
}

export function openJson<Value>(data: Buffer, vault: Vault): Value {
  return JSON.parse(gunzipSync(Buffer.from(vault.open(data.toString()), 'base64')).toString()) as Value;
}
