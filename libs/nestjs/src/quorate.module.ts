import { Global, Logger, Module, type OnApplicationShutdown } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { assertDelay, checkRegisterOptions, LiveConfig, Quorate } from '@quorate/sdk';
import { ChangeHandlers } from './on-config-change';
import { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN, type QuorateModuleOptions } from './options';
import { Registrar } from './registrar';

async function connect(options: QuorateModuleOptions): Promise<Quorate> {
  const logger = new Logger('Quorate');
  checkRegisterOptions({ ...options.register, service: options.service });
  assertDelay('lingerMs', options.lingerMs);
  const onError = (error: Error): void => logger.error(error.message, error.stack);
  const quorate = await Quorate.connect({ name: options.service, onError, ...options });
  quorate.client.onStateChange((state) => {
    if (state === 'suspended') logger.warn('Disconnected. Config and instance lists keep their last values');
    if (state === 'lost') logger.warn('The session is lost. The instance will be registered again');
    if (state === 'connected') logger.log('Connected again');
  });
  return quorate;
}

async function loadConfig(options: QuorateModuleOptions, quorate: Quorate): Promise<LiveConfig> {
  const { service, profile, schema } = options;
  const { id, metadata } = options.register || {};
  try {
    return await quorate.config({ app: service, profile, schema, id, metadata });
  } catch (error) {
    // Nest runs no shutdown hook after a failed start, and the session would keep the process alive.
    await quorate.close();
    throw error;
  }
}

/**
 * Registers the application, and provides {@link Quorate}, {@link LiveConfig} and {@link Registrar} to every module.
 * The config is loaded before any provider that injects it is made.
 */
@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [
    { provide: Quorate, useFactory: connect, inject: [MODULE_OPTIONS_TOKEN] },
    { provide: LiveConfig, useFactory: loadConfig, inject: [MODULE_OPTIONS_TOKEN, Quorate] },
    Registrar,
    ChangeHandlers,
  ],
  exports: [Quorate, LiveConfig, Registrar],
})
export class QuorateModule extends ConfigurableModuleClass implements OnApplicationShutdown {
  constructor(private readonly quorate: Quorate) {
    super();
  }

  /** By now the HTTP server has closed, so no request still needs config or instances. */
  onApplicationShutdown(): Promise<void> {
    return this.quorate.close();
  }
}
