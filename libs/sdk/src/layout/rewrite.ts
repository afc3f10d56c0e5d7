import { parse, stringify } from 'lossless-json';
import { isObject, parseObject } from './json';

/*
 * Stock consumers know nothing of statuses, so the platform withholds an instance from them by rewriting its znode.
 * The owner's values are saved in that same znode, in a field that Curator ignores. So the rewrite and its record are
 * one write, and an owner that writes its znode anew ends the rewrite and leaves nothing to undo.
 */

/** Spring Cloud's metadata key. Plain Curator looks at the top-level `enabled`. */
export const STATUS_KEY = 'instance_status';
const OUT_OF_SERVICE = 'OUT_OF_SERVICE';
const SAVED_KEY = 'quorateSaved';

type Json = Record<string, unknown>;

function metadataIn({ payload }: Json): Json | undefined {
  return isObject(payload) && isObject(payload.metadata) ? payload.metadata : undefined;
}

/** Undoes a rewrite in place. A field that someone has changed since then stays as it is. */
export function restoreOwnValues(json: Json): void {
  const saved = json[SAVED_KEY];
  if (!isObject(saved)) return;
  const metadata = metadataIn(json);
  if (json.enabled === false) json.enabled = saved.enabled;
  if (metadata?.[STATUS_KEY] === OUT_OF_SERVICE) metadata[STATUS_KEY] = saved[STATUS_KEY];
  if (metadata !== undefined && metadata[STATUS_KEY] === undefined) delete metadata[STATUS_KEY];
  delete json[SAVED_KEY];
}

function withhold(json: Json): void {
  const metadata = metadataIn(json);
  const saved = { enabled: json.enabled, [STATUS_KEY]: metadata?.[STATUS_KEY] };
  json.enabled = false;
  json[SAVED_KEY] = saved;
  if (metadata !== undefined) metadata[STATUS_KEY] = OUT_OF_SERVICE;
}

/** Whether the platform has rewritten this registration. */
export function isWithheld(data: Buffer): boolean {
  return data.includes(SAVED_KEY) && isObject(parseObject(data)?.[SAVED_KEY]);
}

/**
 * The registration as it should be, or null if it is so already. Every other field is kept, down to the digits of a
 * Java long. Throws if that cannot be done.
 */
export function rewritten(data: Buffer, withheld: boolean): string | null {
  if (!withheld && !isWithheld(data)) return null;
  const json = parse(new TextDecoder('utf-8', { fatal: true }).decode(data));
  if (!isObject(json)) throw new SyntaxError('its data is not a JSON object');
  const before = stringify(json);
  restoreOwnValues(json);
  if (withheld) withhold(json);
  const after = stringify(json);
  return after === undefined || after === before ? null : after;
}

/**
 * Whether the znode holds the data of an earlier registration under the same id. Versions start over with each znode,
 * so a rewrite that was meant for one can pass its version check on the next.
 */
export function isOfAnother(registeredAt: number, current: Buffer): boolean {
  return (parseObject(current)?.registrationTimeUTC ?? registeredAt) !== registeredAt;
}

/** What an owner writes over `current`, so that its update does not end a rewrite. */
export function keepingRewrite(own: string, current: Buffer): string {
  return (isWithheld(current) && rewritten(Buffer.from(own), true)) || own;
}
