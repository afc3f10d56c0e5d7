import { type Address, formatAddress } from '@quorate/host';
import { describeClose } from './connection';
import { ClientError } from './errors';
import { type ClientOptions, nodeHost } from './options';

/** Sends a command such as `srvr` to one server, and returns its whole answer. */
export function fourLetterWord(
  address: Address,
  word: string,
  { timeoutMs = 5000, host = nodeHost, tls }: { timeoutMs?: number } & Pick<ClientOptions, 'host' | 'tls'> = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    if (!/^[a-z]{4}$/.test(word)) throw new ClientError('BadArguments', `"${word}" is not a four-letter word`);
    const chunks: Buffer[] = [];
    const fail = (reason: string): void =>
      reject(new ClientError('ConnectionLoss', `${formatAddress(address)} did not answer ${word}: ${reason}`));
    const socket = host.network.connect(
      address,
      {
        onData: (chunk) => chunks.push(Buffer.from(chunk)),
        onClose(error) {
          timer.cancel();
          if (error === undefined) resolve(Buffer.concat(chunks).toString());
          else fail(describeClose(error));
        },
      },
      tls,
    );
    const timer = host.clock.after(timeoutMs, () => {
      socket.destroy();
      fail(`nothing came within ${timeoutMs} ms`);
    });
    socket.write(Buffer.from(word));
  });
}
