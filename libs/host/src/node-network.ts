import { once } from 'node:events';
import { writeSync } from 'node:fs';
import net from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Address, Listener, Network, Socket, SocketHandler, TlsOptions } from './host';

const ACCEPT_BACKLOG = 4096;
/** How long a peer that has stopped reading can keep an ended socket open. */
const LINGER_MS = 5000;
/** No limit on connections counts ended sockets, so past this many the oldest is closed at once. */
const MAX_LINGERING = 256;
const TLS_HANDSHAKE_MS = 10_000;
const NO_DESCRIPTOR = -1;

/** Every plain socket reads into this buffer, which is why a chunk is valid only while it is being handled. */
const readBuffer = Buffer.allocUnsafeSlow(256 << 10);

const lingering = new Set<net.Socket>();

function linger(socket: net.Socket): void {
  if (socket.destroyed || lingering.has(socket)) return;
  const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
  socket.once('close', () => {
    clearTimeout(timer);
    lingering.delete(socket);
  });
  if (lingering.add(socket).size <= MAX_LINGERING) return;
  const [oldest] = lingering;
  lingering.delete(oldest.destroy());
}

class NodeSocket implements Socket {
  handler: SocketHandler | null = null;
  private readonly socket: net.Socket;
  private descriptor = NO_DESCRIPTOR;

  constructor(
    open: (onread: net.OnReadOpts) => net.Socket,
    readonly remote: Address,
    readonly peerName?: string,
  ) {
    const callback = (length: number): boolean => {
      this.handler?.onData(readBuffer.subarray(0, length));
      return true;
    };
    const socket = (this.socket = open({ buffer: readBuffer, callback }));
    const findDescriptor = (): void => void (this.descriptor = descriptorOf(socket));
    if (socket.connecting) socket.once('connect', findDescriptor);
    else findDescriptor();
    let failure: Error | undefined;
    // Only a TLS socket delivers its data this way.
    socket.on('data', (chunk: Buffer) => this.handler?.onData(chunk));
    socket.on('error', (error) => (failure = error));
    socket.on('drain', () => this.handler?.onDrain?.());
    socket.on('close', () => this.handler?.onClose(failure));
  }

  get unsentBytes(): number {
    return this.socket.writableLength;
  }

  write(bytes: Uint8Array): void {
    const { socket } = this;
    if (!socket.writable) return;
    const sent = this.descriptor === NO_DESCRIPTOR || socket.writableLength > 0 ? 0 : this.writeNow(bytes);
    if (sent < bytes.length) socket.write(Buffer.from(bytes.subarray(sent)));
  }

  stayWritable(): void {
    this.socket.allowHalfOpen = true;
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
    linger(this.socket.resume().end().unref());
  }

  destroy(): void {
    this.handler = null;
    this.socket.destroy();
  }

  /** Spares a small reply the stream's bookkeeping, which costs a third as much as sending it. It never blocks. */
  private writeNow(bytes: Uint8Array): number {
    try {
      return writeSync(this.descriptor, bytes, 0, bytes.length);
    } catch {
      // The socket is full or broken, and the stream knows what to do about either.
      return 0;
    }
  }
}

type HandleOwner = net.Socket & { _handle: { fd: number } | null };

/** Windows has none, and the bytes of a TLS socket must go through its stream. */
function descriptorOf(socket: net.Socket): number {
  return 'encrypted' in socket ? NO_DESCRIPTOR : ((socket as HandleOwner)._handle?.fd ?? NO_DESCRIPTOR);
}

/** Loaded on first use, because it adds to every start. */
const loadTls = (): typeof import('node:tls') => process.getBuiltinModule('node:tls');

/**
 * Node offers `onread`, which spares an allocation and a trip through the stream for every read, only to sockets that
 * it constructs on request. So an accepted socket's handle moves to a new one, as it does between cluster workers.
 */
function withOnread(accepted: net.Socket, onread: net.OnReadOpts): net.Socket {
  const owner = accepted as HandleOwner;
  const handle: unknown = owner._handle;
  owner._handle = null;
  accepted.destroy();
  return new net.Socket({ handle, onread, readable: true, writable: true } as net.SocketConstructorOpts);
}

function createServer(options: TlsOptions | undefined, onSocket: (raw: net.Socket, name?: string) => void): net.Server {
  if (options === undefined) return net.createServer({ noDelay: true, pauseOnConnect: true }, onSocket);
  const { clientAuth = 'need' } = options;
  const checks = { requestCert: clientAuth !== 'none', rejectUnauthorized: clientAuth === 'need' };
  const settings = { ...options, ...checks, noDelay: true, handshakeTimeout: TLS_HANDSHAKE_MS };
  const server = loadTls().createServer(settings, (raw: TLSSocket) => {
    const certificate = raw.getPeerX509Certificate();
    if (certificate !== undefined && !raw.authorized) raw.destroy();
    else onSocket(raw, certificate?.subject.split('\n').reverse().join().replaceAll(' + ', '+'));
  });
  return server.on('tlsClientError', (_, raw) => raw.destroy());
}

function connectTls({ host, port }: Address, options: TlsOptions): net.Socket {
  const check = options.verifyHostname === false ? { checkServerIdentity: () => undefined } : {};
  const servername = net.isIP(host) ? undefined : host;
  return loadTls()
    .connect({ ...options, ...check, host, port, servername })
    .setNoDelay();
}

export const nodeNetwork: Network = {
  async listen(
    { host, port }: Address,
    accept: (socket: Socket) => SocketHandler,
    tls?: TlsOptions,
  ): Promise<Listener> {
    const server = createServer(tls, (raw, peerName) => {
      const remoteHost = (raw.remoteAddress ?? '').replace(/^::ffff:(?=\d+\.)/, '');
      const remote = { host: remoteHost, port: raw.remotePort ?? 0 };
      const socket = new NodeSocket((onread) => (tls ? raw : withOnread(raw, onread)), remote, peerName);
      socket.handler = accept(socket);
    });
    server.listen({ host: host || undefined, port, backlog: ACCEPT_BACKLOG });
    await once(server, 'listening');
    // A failed accept, as when file descriptors run out, costs that one connection.
    server.on('error', () => undefined);
    return { port: (server.address() as net.AddressInfo).port, close: () => void server.close() };
  },

  connect(address: Address, handler: SocketHandler, tls?: TlsOptions): Socket {
    const open = (onread: net.OnReadOpts): net.Socket =>
      tls ? connectTls(address, tls) : net.connect({ ...address, noDelay: true, onread });
    const socket = new NodeSocket(open, address);
    socket.handler = handler;
    return socket;
  },
};
