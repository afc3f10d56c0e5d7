import type { DynamicModule, FactoryProvider, Provider } from '@nestjs/common';
import { type ConfigSnapshot, LiveConfig } from '@quorate/sdk';

/** What is used of `@nestjs/config`, which is the application's own and need not be installed. */
interface ConfigService {
  get(path: unknown, ...rest: unknown[]): unknown;
}

/**
 * Makes the ConfigService of `ConfigModule.forRoot(…)` answer from the live config first, and from its own sources for
 * the rest. It is ready before any provider that injects it is made, and nothing is copied into `process.env`.
 */
export async function withLiveConfig(configModule: DynamicModule | Promise<DynamicModule>): Promise<DynamicModule> {
  const module = await configModule;
  const original = module.providers?.find(providesConfigService);
  if (original === undefined) throw new TypeError('withLiveConfig takes the result of ConfigModule.forRoot()');
  const fed: FactoryProvider = {
    provide: original.provide,
    inject: [LiveConfig, ...(original.inject ?? [])],
    useFactory: async (config: LiveConfig, ...injected: unknown[]) =>
      feed((await original.useFactory(...injected)) as ConfigService, config),
  };
  return { ...module, providers: module.providers?.map((provider) => (provider === original ? fed : provider)) };
}

function providesConfigService(provider: Provider): provider is FactoryProvider {
  return (
    'useFactory' in provider && typeof provider.provide === 'function' && provider.provide.name === 'ConfigService'
  );
}

/** `getOrThrow` goes through `get`. */
function feed(service: ConfigService, config: LiveConfig): ConfigService {
  const own = service.get.bind(service);
  service.get = (path, ...rest) => {
    const value = typeof path === 'string' ? lookUp(config.current, path) : undefined;
    return value === undefined ? own(path, ...rest) : value;
  };
  return service;
}

function lookUp(snapshot: ConfigSnapshot, path: string): unknown {
  // First, so that a withheld secret throws even if the schema has a default for it.
  const text = snapshot.get(path);
  const typed = memberAt(snapshot.typed, path);
  return typed !== undefined ? typed : (text ?? memberAt(snapshot.tree, path));
}

function memberAt(root: unknown, path: string): unknown {
  const member = (parent: unknown, name: string): unknown =>
    typeof parent === 'object' && parent !== null && Object.hasOwn(parent, name)
      ? Reflect.get(parent, name)
      : undefined;
  return path
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.')
    .reduce(member, root);
}
