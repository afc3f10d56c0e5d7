import type { DynamicModule, FactoryProvider, Provider } from '@nestjs/common';
import { type ConfigSnapshot, LiveConfig } from '@quorate/sdk';

/** What is used of `@nestjs/config`, which is the application's own and need not be installed. */
interface ConfigService {
  get(path: unknown, ...rest: unknown[]): unknown;
}

/** The ConfigService before it is fed, for the options of `QuorateModule.forRootAsync`. */
export const LOCAL_CONFIG = Symbol('LOCAL_CONFIG');

/**
 * Makes the ConfigService of `ConfigModule.forRoot(…)` answer from the live config first, and from its own sources for
 * the rest. It is ready before any provider that injects it is made, and nothing is copied into `process.env`.
 */
export async function withLiveConfig(configModule: DynamicModule | Promise<DynamicModule>): Promise<DynamicModule> {
  const module = await configModule;
  const original = module.providers?.find(providesConfigService);
  if (original === undefined) throw new TypeError('withLiveConfig takes the result of ConfigModule.forRoot()');
  const providers: Provider[] = [
    ...(module.providers ?? []).filter((provider) => provider !== original),
    { ...original, provide: LOCAL_CONFIG },
    { provide: original.provide, inject: [LOCAL_CONFIG, LiveConfig], useFactory: feed },
  ];
  return { ...module, providers, exports: [...(module.exports ?? []), LOCAL_CONFIG] };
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
