import type { Server } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import { Inject, Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Quorate, type RegisterOptions, type Registration } from '@quorate/sdk';
import { MODULE_OPTIONS_TOKEN, type QuorateModuleOptions } from './options';
import { explainingTerminus } from './terminus';

const RETRY_MS = 5000;
const SIGNALS = ['SIGTERM', 'SIGINT'] as const;
const WILDCARDS = ['0.0.0.0', '::'];

/** Registers the application once it listens, and deregisters it as soon as it is told to stop. */
@Injectable()
export class Registrar implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Quorate');
  private current: Registration | null = null;
  private retry: NodeJS.Timeout | undefined;
  private leaving: Promise<void> | undefined;

  constructor(
    @Inject(MODULE_OPTIONS_TOKEN) private readonly options: QuorateModuleOptions,
    private readonly quorate: Quorate,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  /** Null until the application is registered. */
  get registration(): Registration | null {
    return this.current;
  }

  async onApplicationBootstrap(): Promise<void> {
    const { service, register = {} } = this.options;
    if (register === false) return;
    const server = (this.adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined)?.getHttpServer() as
      Server | undefined;
    if (server !== undefined) {
      server.once('listening', () => this.keepTrying(describe(server, { ...register, service })));
    } else if (register.port !== undefined) {
      const options = { ...register, service, port: register.port };
      // In an outage it has started from the disk.
      if (this.quorate.client.server === null) this.keepTrying(options);
      else await this.register(options);
    } else {
      throw new Error('QuorateModule found no HTTP server to register. Set register.port, or register: false');
    }
    for (const signal of SIGNALS) process.prependOnceListener(signal, this.onSignal);
  }

  onModuleDestroy(): Promise<void> {
    return this.leave();
  }

  /** Nest runs its hooks only if the application enabled them, and those of a global module last. */
  private readonly onSignal = (signal: NodeJS.Signals): void => {
    const nobodyElseExits = process.listenerCount(signal) === 0;
    void this.leave().then(() => nobodyElseExits && process.kill(process.pid, signal));
  };

  private leave(): Promise<void> {
    clearTimeout(this.retry);
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    return (this.leaving ??= this.quorate.leave(this.options.lingerMs));
  }

  /** By now the application is serving, and nobody awaits the result. */
  private keepTrying(options: RegisterOptions): void {
    if (this.leaving !== undefined) return;
    this.register(options).catch((error: Error) => {
      if (this.leaving !== undefined) return;
      this.logger.error(`Not registered, and trying again in ${RETRY_MS / 1000} s: ${error.message}`);
      this.retry = setTimeout(() => this.keepTrying(options), RETRY_MS);
    });
  }

  private async register(options: RegisterOptions): Promise<void> {
    const healthCheck = options.healthCheck && explainingTerminus(options.healthCheck);
    this.current = await this.quorate.register({ ...options, healthCheck });
    if (this.leaving !== undefined) return this.current.deregister();
    const { service, id, address, port } = this.current.instance;
    this.logger.log(`Registered ${service} ${id} at ${address}, port ${port}`);
  }
}

/** Fills in what the options leave open from where the server listens. */
function describe(server: Server, options: Partial<RegisterOptions> & { service: string }): RegisterOptions {
  const bound = server.address();
  const { address, port } = typeof bound === 'object' && bound !== null ? bound : { address: '::', port: Number.NaN };
  return {
    ...options,
    port: options.port ?? port,
    address: options.address ?? (WILDCARDS.includes(address) ? undefined : address),
    secure: options.secure ?? server instanceof TlsServer,
  };
}
