import type { Instance } from '@quorate/sdk';
import { built } from './files';
import { type Child, type Exit, startNode } from './processes';
import { waitUntil } from './wait';

export interface Example {
  url: string;
  port: number;
  /** Its instance id. */
  id: string;
  process: Child;
  greeting(): Promise<string>;
  config(): Promise<Record<string, string>>;
  instances(): Promise<Instance[]>;
  stop(): Promise<Exit>;
  kill(): Promise<Exit>;
}

/** The built example service in a process of its own. Resolves once it is registered. */
export async function startExample(options: {
  connectString: string;
  service?: string;
  profile?: string;
  env?: Record<string, string>;
}): Promise<Example> {
  const child = startNode([built('example.js')], {
    env: {
      QUORATE_CONNECT: options.connectString,
      SERVICE_NAME: options.service,
      PROFILE: options.profile,
      PORT: '0',
      ...options.env,
    },
  });
  try {
    const [, url] = await child.waitForOutput(/listening on (http:\S+:\d+)/);
    const get = async (path: string) => (await fetch(url + path)).json();
    return {
      url,
      port: Number(new URL(url).port),
      id: await waitUntil('the example is registered', async () => (await get('/')).id),
      process: child,
      greeting: async () => (await get('/')).greeting,
      config: () => get('/config'),
      instances: () => get('/instances'),
      stop: () => child.stop(),
      kill: () => child.kill(),
    };
  } catch (error) {
    await child.kill();
    throw error;
  }
}
