import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** `mute` loses what the server sends, and `partition` loses everything. Neither closes a socket. */
export type ProxyMode = 'open' | 'mute' | 'partition';

/** A network between a client and a loopback server, which a test can break. */
export interface Proxy {
  readonly connectString: string;
  mode: ProxyMode;
  /** Turns mute as a client sends this text, so that the reply to that very request is lost. */
  muteOn?: string;
  /** Everything that clients have sent, as it arrived. */
  readonly sent: Buffer[];
  /** Closes every connection, and passes later ones in this mode. */
  cut(mode?: ProxyMode): void;
  stop(): Promise<void>;
}

export async function startProxy(serverPort: number): Promise<Proxy> {
  const sockets = new Set<Socket>();
  const join = (from: Socket, to: Socket, passes: (chunk: Buffer) => boolean): void => {
    sockets.add(from.setNoDelay());
    from.on('data', (chunk: Buffer) => passes(chunk) && to.write(chunk));
    from.on('error', () => undefined);
    from.on('close', () => {
      sockets.delete(from);
      if (proxy.mode === 'open') to.end();
    });
  };
  const listener = createServer((client) => {
    const server = connect(serverPort, '127.0.0.1');
    join(client, server, (chunk) => {
      proxy.sent.push(chunk);
      if (proxy.muteOn !== undefined && chunk.includes(proxy.muteOn)) proxy.mode = 'mute';
      return proxy.mode !== 'partition';
    });
    join(server, client, () => proxy.mode === 'open');
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const proxy: Proxy = {
    connectString: `127.0.0.1:${(listener.address() as AddressInfo).port}`,
    mode: 'open',
    sent: [],
    cut(mode = 'open') {
      for (const socket of sockets) socket.destroy();
      proxy.mode = mode;
      proxy.muteOn = undefined;
    },
    async stop() {
      proxy.cut();
      await once(listener.close(), 'close');
    },
  };
  return proxy;
}
