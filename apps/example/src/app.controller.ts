import { Controller, Get, Logger, ServiceUnavailableException } from '@nestjs/common';
import { type Instance, LiveConfig, NoInstanceError, Quorate, Registrar } from '@quorate/nestjs';
import { settings } from './settings';

@Controller()
export class AppController {
  constructor(
    private readonly config: LiveConfig,
    private readonly quorate: Quorate,
    private readonly registrar: Registrar,
  ) {
    config.onChange((_, { keys }) => Logger.log(`Config changed: ${keys.join(', ')}`, 'Example'));
  }

  @Get()
  hello(): { service: string; id: string | null; greeting: string } {
    return {
      service: settings.service,
      id: this.registrar.registration?.instance.id ?? null,
      greeting: this.config.current.get('greeting', 'Hello'),
    };
  }

  @Get('config')
  currentConfig(): Readonly<Record<string, string>> {
    return this.config.current.values;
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
