import { Injectable, type OnModuleDestroy, type OnModuleInit, SetMetadata } from '@nestjs/common';
import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';
import { type ConfigChange, type ConfigSnapshot, LiveConfig } from '@quorate/sdk';

const WATCHED_KEYS = Symbol('OnConfigChange');

type Handler = (config: ConfigSnapshot, change: ConfigChange) => unknown;

/**
 * Calls a method of a provider or controller with `(snapshot, {keys, previous})`, once for each release that changes
 * one of these keys or a key below one. Without keys, for each release that changes any.
 */
export function OnConfigChange(...keys: string[]): MethodDecorator {
  return SetMetadata(WATCHED_KEYS, keys);
}

function concerns(watched: readonly string[], key: string): boolean {
  return (
    watched.length === 0 || watched.some((name) => key.startsWith(name) && /^($|[.[])/.test(key.slice(name.length)))
  );
}

/** Subscribes the methods that {@link OnConfigChange} marks. */
@Injectable()
export class ChangeHandlers implements OnModuleInit, OnModuleDestroy {
  private readonly unsubscribers: (() => void)[] = [];
  /** What the providers' constructors have seen, at the oldest. */
  private readonly first: ConfigSnapshot;

  constructor(
    private readonly config: LiveConfig,
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly reflector: Reflector,
  ) {
    this.first = config.current;
  }

  onModuleInit(): void {
    const seen = new Set<unknown>();
    for (const wrapper of [...this.discovery.getProviders(), ...this.discovery.getControllers()]) {
      const instance: unknown = wrapper.instance;
      if (typeof instance !== 'object' || instance === null || seen.has(instance)) continue;
      seen.add(instance);
      for (const name of this.scanner.getAllMethodNames(Object.getPrototypeOf(instance) as object | null)) {
        const method: unknown = Reflect.get(instance, name);
        const watched = typeof method === 'function' && this.reflector.get<string[] | undefined>(WATCHED_KEYS, method);
        if (!watched) continue;
        if (!wrapper.isDependencyTreeStatic() || wrapper.isTransient) {
          throw new Error(`@OnConfigChange() on ${instance.constructor.name}.${name} needs a singleton`);
        }
        this.subscribe(watched, (method as Handler).bind(instance));
      }
    }
  }

  onModuleDestroy(): void {
    for (const unsubscribe of this.unsubscribers.splice(0)) unsubscribe();
  }

  private subscribe(watched: readonly string[], handler: Handler): void {
    const listener: Handler = (snapshot, change) =>
      change.keys.some((key) => concerns(watched, key)) && handler(snapshot, change);
    this.unsubscribers.push(this.config.onChange(listener, this.first));
  }
}
