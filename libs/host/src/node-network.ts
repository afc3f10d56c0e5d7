import { once } from 'node:events';
import net from 'node:net';
import type { Address, Listener, Network, Socket, SocketHandler } from './host';

const ACCEPT_BACKLOG = 4096;
/** How long a peer that has stopped reading can keep an ended socket open. */
const LINGER_MS = 5000;

/** Every outgoing socket reads into this buffer, which is why a chunk is valid only while it is being handled. */
const readBuffer = Buffer.allocUnsafeSlow(256 << 10);

class NodeSocket implements Socket {
  handler: SocketHandler | null = null;

  constructor(
    private readonly socket: net.Socket,
    readonly remote: Address,
  ) {
    let failure: Error | undefined;
    socket.on('error', (error) => (failure = error));
    socket.on('drain', () => this.handler?.onDrain?.());
    socket.on('close', () => this.handler?.onClose(failure));
  }

  get unsentBytes(): number {
    return this.socket.writableLength;
  }

  write(bytes: Uint8Array): void {
    if (this.socket.writable) this.socket.write(bytes);
  }

  pause(): void {
    this.socket.pause();
  }

  resume(): void {
    this.socket.resume();
  }

  end(): void {
    this.handler = null;
    // Reading goes on, because closing over unread input resets the connection and can discard the last reply.
    this.socket.resume().end().unref();
    this.socket.setTimeout(LINGER_MS, () => this.socket.destroy());
  }

  destroy(): void {
    this.handler = null;
    this.socket.destroy();
  }
}

export const nodeNetwork: Network = {
  async listen({ host, port }: Address, accept: (socket: Socket) => SocketHandler): Promise<Listener> {
    const server = net.createServer({ noDelay: true }, (raw) => {
      const remoteHost = (raw.remoteAddress ?? '').replace(/^::ffff:(?=\d+\.)/, '');
      const socket = new NodeSocket(raw, { host: remoteHost, port: raw.remotePort ?? 0 });
      socket.handler = accept(socket);
      raw.on('data', (chunk: Buffer) => socket.handler?.onData(chunk));
    });
    server.listen({ host: host || undefined, port, backlog: ACCEPT_BACKLOG });
    await once(server, 'listening');
    // A failed accept, as when file descriptors run out, costs that one connection.
    server.on('error', () => undefined);
    return { port: (server.address() as net.AddressInfo).port, close: () => void server.close() };
  },

  connect(address: Address, handler: SocketHandler): Socket {
    const callback = (length: number): boolean => {
      socket.handler?.onData(readBuffer.subarray(0, length));
      return true;
    };
    const raw = net.connect({ ...address, noDelay: true, onread: { buffer: readBuffer, callback } });
    const socket = new NodeSocket(raw, address);
    socket.handler = handler;
    return socket;
  },
};
