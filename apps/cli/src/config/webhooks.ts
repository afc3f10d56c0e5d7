import type { IssuedWebhook, Webhook } from '@quorate/contract';
import { print } from '../outcome';
import { table } from '../terminal';
import { type ApiFlags, route, withApi } from './api';

export function list(flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const webhooks = await api.list<Webhook>('/webhooks');
    const rows = webhooks.map(({ id, url, app, queued, abandoned, lastAttempt: last }) => {
      return [id, url, app ?? '(all)', queued, abandoned, last ? `${last.time} ${last.failure ?? 'delivered'}` : '-'];
    });
    print(flags, webhooks, table([['ID', 'URL', 'APP', 'QUEUED', 'ABANDONED', 'LAST ATTEMPT'], ...rows]));
  });
}

export function add(url: string, flags: ApiFlags & { app?: string; maxAttempts?: number }): Promise<void> {
  return withApi(flags, async (api) => {
    const { app, maxAttempts } = flags;
    const webhook = await api.send<IssuedWebhook>('POST', '/webhooks', { url, app, maxAttempts });
    print(flags, webhook, table(Object.entries({ Id: webhook.id, Secret: `${webhook.secret}  (shown once)` })));
  });
}

export function remove(id: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    await api.send('DELETE', route`/webhooks/${id}`);
    print(flags, { id }, []);
  });
}
