import { LIMITS } from '@quorate/config-text';
import { createReadStream } from 'node:fs';

export const STANDARD_INPUT = '-';

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

/** Stops at the size limit, so that a wrong path never fills the memory. */
export async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  stream.on('error', (error: Error) => Object.assign(error, { path }));
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.fileBytes) {
      throw new Error(`${nameOf(path)}: The file is larger than the size limit of ${LIMITS.fileBytes >> 20} MiB`);
    }
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${nameOf(path)}: This is not UTF-8 text. Save the file as UTF-8`, { cause });
  }
}
