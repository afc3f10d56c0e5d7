/** Everything outside the process. Production code gets Node's; the simulator gives the same code a fake. */
export interface Host {
  readonly clock: Clock;
  readonly random: Random;
  readonly network: Network;
  readonly disk: Disk;
}

export interface Timer {
  cancel(): void;
}

export interface Clock {
  /** Milliseconds since an arbitrary start. It never steps, so every deadline uses it. */
  monotonicMs(): number;
  /** Whole milliseconds since 1970. It may step either way. */
  wallMs(): number;
  after(delayMs: number, callback: () => void): Timer;
  /** Runs the callback once the I/O events that are ready now have been handled. */
  endOfTurn(callback: () => void): void;
}

export interface Random {
  /** In [0, 1). */
  fraction(): number;
  /** Unpredictable enough for a password. */
  bytes(length: number): Buffer;
}

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Keys and certificates, as Node's `tls` module takes them. */
export interface TlsOptions {
  readonly key?: string | Buffer;
  readonly cert?: string | Buffer;
  readonly pfx?: Buffer;
  readonly passphrase?: string;
  /** The authorities to trust, as PEM. */
  readonly ca?: string | Buffer;
  readonly minVersion?: 'TLSv1.2' | 'TLSv1.3';
  /** For a listener: whether the other side must show a certificate, as by default. One that is shown must be trusted. */
  readonly clientAuth?: 'need' | 'want' | 'none';
  /** For a dialler: whether the certificate must name the host, as by default. */
  readonly verifyHostname?: boolean;
}

export interface Network {
  /** An empty host means every address, and port 0 any free one. Rejects with a system `code`, such as EADDRINUSE. */
  listen(address: Address, accept: (socket: Socket) => SocketHandler, tls?: TlsOptions): Promise<Listener>;
  /** Resolves the name anew. Writes are queued until the socket is open; a failure to connect is an `onClose`. */
  connect(address: Address, handler: SocketHandler, tls?: TlsOptions): Socket;
}

export interface Listener {
  readonly port: number;
  /** Stops accepting. Open sockets stay open. */
  close(): void;
}

export interface Socket {
  /** For an accepted socket, the peer's IP address, with IPv4-mapped addresses shown as IPv4. */
  readonly remote: Address;
  /** For a socket accepted over TLS, the subject of the peer's certificate, in the form of RFC 2253. */
  readonly peerName?: string;
  /** Bytes that `write` took and the system has not. */
  readonly unsentBytes: number;
  /** It copies what it cannot send at once, so the caller may overwrite `bytes` afterwards. */
  write(bytes: Uint8Array): void;
  /** Lets writing go on after the other side has finished sending, which otherwise ends the connection. */
  stayWritable?(): void;
  pause(): void;
  resume(): void;
  /** Closes after sending what has been written. The handler hears nothing more. */
  end(): void;
  /** Closes at once. The handler hears nothing more. */
  destroy(): void;
}

/** Never called from inside a call to the socket or the network. */
export interface SocketHandler {
  /** The chunk is valid only during the call. */
  onData(chunk: Buffer): void;
  /** `unsentBytes` has returned to 0, after reaching at least 64 KiB. */
  onDrain?(): void;
  /** The other side or the network ended the connection. */
  onClose(error?: Error): void;
}

/**
 * Failures reject with a system `code`, such as ENOSPC. A crash may undo any part of what has not been synced:
 * a file's bytes by `sync` or `writeSynced`, and its name by `syncDirectory`.
 */
export interface Disk {
  /** Makes missing parents too, for the owner alone. The new names are synced. */
  makeDirectory(path: string): Promise<void>;
  /** Takes an exclusive lock that ends with the process. Returns its release, or null if somebody else holds it. */
  lock(path: string): Promise<(() => void) | null>;
  list(directory: string): Promise<string[]>;
  /** Opens an existing file to read and write. */
  open(path: string): Promise<File>;
  /** Opens a new or emptied file, for the owner alone. */
  create(path: string): Promise<File>;
  /** Replaces the target atomically. */
  rename(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
  syncDirectory(path: string): Promise<void>;
}

export interface File {
  size(): Promise<number>;
  /** Returns fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
  write(position: number, bytes: Uint8Array): Promise<void>;
  /** Resolves once these bytes are on stable storage. It promises nothing about earlier writes. */
  writeSynced(position: number, bytes: Uint8Array): Promise<void>;
  truncate(length: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
