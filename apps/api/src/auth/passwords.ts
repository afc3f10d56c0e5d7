import { createHash, randomBytes, randomInt, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's equivalent scrypt settings; this one takes 32 MiB a guess. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const HASH_BYTES = 32;

/** Leaves out the characters that are mistaken for one another. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789';
const PASSWORD_LENGTH = 20;

export interface PasswordHash {
  scrypt: typeof COST;
  salt: string;
  hash: string;
}

export function generatePassword(): string {
  return Array.from({ length: PASSWORD_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

export async function hashPassword(password: string): Promise<PasswordHash> {
  const salt = randomBytes(16).toString('base64');
  return { scrypt: COST, salt, hash: await stretch(password, salt, COST) };
}

/** Takes as long without a stored hash, so that the time of an answer does not tell which users exist. */
export async function verifyPassword(password: string, stored: PasswordHash | undefined): Promise<boolean> {
  const hash = await stretch(password, stored?.salt ?? '', stored?.scrypt ?? COST);
  return stored !== undefined && isSameSecret(hash, stored.hash);
}

export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(sha256(a), sha256(b));
}

export function sha256(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function stretch(password: string, salt: string, cost: typeof COST): Promise<string> {
  return new Promise((resolve, reject) =>
    scrypt(password, salt, HASH_BYTES, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, hash) =>
      error ? reject(error) : resolve(hash.toString('base64')),
    ),
  );
}
