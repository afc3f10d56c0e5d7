import {
  type Address,
  formatAddress,
  type Listener,
  type Network,
  type Socket,
  type SocketHandler,
  type TlsOptions,
} from '@quorate/host';
import { listenError } from './startup-error';

/** A listening port, which a change of members can move. Connections that are open stay so. */
export class Port {
  private listener: Listener | null = null;
  private address = '';
  private closed = false;

  constructor(
    private readonly network: Network,
    private readonly purpose: string,
    private readonly accept: (socket: Socket) => SocketHandler,
    private readonly tls?: TlsOptions,
  ) {}

  /** 0 while it is not open. */
  get number(): number {
    return this.listener?.port ?? 0;
  }

  async listenOn(address: Address): Promise<void> {
    if (formatAddress(address) === this.address) return;
    this.address = formatAddress(address);
    this.listener?.close();
    try {
      this.listener = await this.network.listen(address, this.accept, this.tls);
    } catch (error) {
      throw listenError(error, this.purpose, address);
    }
    if (this.closed) this.close();
  }

  close(): void {
    this.closed = true;
    this.listener?.close();
  }
}
