import { ConfigurableModuleBuilder } from '@nestjs/common';
import type { ConfigSchema, QuorateOptions, RegisterOptions } from '@quorate/sdk';

export interface QuorateModuleOptions extends QuorateOptions {
  /** The name that it registers under, and the app whose config it reads. */
  service: string;
  profile?: string;
  /** Any Standard Schema. It makes each snapshot's `typed`, and a release that fails it is rejected. */
  schema?: ConfigSchema;
  /**
   * What to register, or false for nothing. By default it is the HTTP server, once that listens. An application
   * without one must give a port.
   */
  register?: Partial<Omit<RegisterOptions, 'service'>> | false;
  /** How long it goes on serving after it has deregistered, so that no call on its way fails. Default: 1,000. */
  lingerMs?: number;
}

export const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } = new ConfigurableModuleBuilder<QuorateModuleOptions>()
  .setClassMethodName('forRoot')
  .build();
