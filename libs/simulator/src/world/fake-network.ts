import type { Address, Listener, Network, Socket, SocketHandler } from '@quorate/host';
import { FakeSocket } from './fake-socket';
import type { Machine } from './machine';
import type { Process } from './process';
import { systemError } from './system-error';

type Accept = (socket: Socket) => SocketHandler;

/** One process's listeners and sockets. */
export class FakeNetwork implements Network {
  private readonly listeners = new Map<number, Accept>();

  constructor(private readonly process: Process) {}

  listen(address: Address, accept: Accept): Promise<Listener> {
    const { process, listeners } = this;
    const port = address.port || process.machine.nextPort++;
    return new Promise((resolve, reject) =>
      process.endOfTurn(() => {
        if (listeners.has(port)) return reject(systemError('EADDRINUSE', `listen ${port}`));
        listeners.set(port, accept);
        resolve({ port, close: () => void listeners.delete(port) });
      }),
    );
  }

  connect(address: Address, handler: SocketHandler): FakeSocket {
    const { process } = this;
    const socket = new FakeSocket(process, process.machine.nextPort++, address);
    socket.handler = handler;
    const target = process.world.resolve(process.machine, address.host);
    process.scheduler.after(process.world.network.latencyMs * process.dice.between(1, 3), () => {
      if (target === undefined) socket.fail(systemError('ENOTFOUND', `getaddrinfo ${address.host}`));
      else this.reach(socket, target);
    });
    return socket;
  }

  closeAll(tellPeers: boolean): void {
    this.listeners.clear();
    for (const socket of this.process.world.sockets) if (socket.process === this.process) socket.abandon(tellPeers);
  }

  private reach(socket: FakeSocket, target: Machine): void {
    const { world, machine } = this.process;
    if (socket.closed) return;
    const there = world.link(machine, target);
    const obstacle = target.powered ? [there, world.link(target, machine)].find((link) => link.blocks > 0) : there;
    if (obstacle !== undefined) return void obstacle.waiting.push(() => this.reach(socket, target));

    const server = target.process;
    const { port } = socket.remote;
    if (!server?.network.listeners.has(port)) return socket.fail(systemError('ECONNREFUSED', `connect ${port}`));
    const accepted = new FakeSocket(server, port, { host: machine.address, port: socket.localPort });
    // The system completes a connection for a paused process, which accepts it on waking.
    server.deliver(() => {
      const accept = server.network.listeners.get(port);
      if (accept === undefined) accepted.destroy();
      else accepted.adopt(accept(accepted));
    });
    socket.join(accepted);
    accepted.join(socket);
  }
}
