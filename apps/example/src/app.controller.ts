import { Controller, Get, Logger, ServiceUnavailableException } from '@nestjs/common';
import {
  type ConfigChange,
  type ConfigSnapshot,
  type Instance,
  LiveConfig,
  NoInstanceError,
  OnConfigChange,
  Quorate,
  Registrar,
} from '@quorate/nestjs';
import type { ExampleConfig } from './config-schema';
import { settings } from './settings';

@Controller()
export class AppController {
  constructor(
    private readonly config: LiveConfig<ExampleConfig>,
    private readonly quorate: Quorate,
    private readonly registrar: Registrar,
  ) {}

  @OnConfigChange()
  logChange(_: ConfigSnapshot, { keys }: ConfigChange): void {
    Logger.log(`Config changed: ${keys.join(', ')}`, 'Example');
  }

  @Get()
  hello(): { service: string; id: string | null; stale: boolean } & ExampleConfig {
    return {
      service: settings.service,
      id: this.registrar.registration?.instance.id ?? null,
      stale: this.config.stale,
      ...this.config.current.typed,
    };
  }

  /** Anybody may call this, so it leaves out the secrets. */
  @Get('config')
  currentConfig(): Readonly<Record<string, string>> {
    const { current } = this.config;
    return Object.fromEntries(Object.entries(current.values).filter(([key]) => !current.isSecret(key)));
  }

  @Get('instances')
  async instances(): Promise<readonly Instance[]> {
    return (await this.quorate.discover(settings.service)).all;
  }

  /** The instance that a call to this service would go to next. */
  @Get('pick')
  async pick(): Promise<Instance> {
    const list = await this.quorate.discover(settings.service);
    try {
      return list.pick();
    } catch (error) {
      throw error instanceof NoInstanceError ? new ServiceUnavailableException(error.message) : error;
    }
  }
}
