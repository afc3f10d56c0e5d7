import { SESSION_PASSWORD_BYTES } from '@quorate/protocol';

const ZOOKEEPER_SECRET = 0xb3415c00n;
/** The constants of `java.util.Random`, which its specification fixes. */
const MULTIPLIER = 0x5deece66dn;
const INCREMENT = 0xbn;

/** ZooKeeper stores no passwords: it derives each from the session's id, so whoever knows the id can too. */
export function zooKeeperPassword(sessionId: bigint): Buffer {
  const password = Buffer.alloc(SESSION_PASSWORD_BYTES);
  let seed = sessionId ^ ZOOKEEPER_SECRET ^ MULTIPLIER;
  for (let at = 0; at < password.length; at += 4) {
    seed = BigInt.asUintN(48, seed * MULTIPLIER + INCREMENT);
    password.writeUInt32LE(Number(seed >> 16n), at);
  }
  return password;
}
