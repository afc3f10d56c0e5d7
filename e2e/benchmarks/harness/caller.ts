import { Agent, request } from 'node:http';
import type { Platform } from '../../support/platform';

/** One kept-alive connection per caller, and less overhead than fetch. */
export class Caller {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly revisions = new Map<string, number>();

  constructor(private readonly platform: Pick<Platform, 'url' | 'token'>) {}

  send(path: string, body?: object): Promise<void> {
    const { url, token } = this.platform;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) =>
      request(`${url}/api/v1${path}`, { method: body ? 'POST' : 'GET', headers, agent: this.agent }, (response) => {
        if (response.statusCode! >= 300) reject(new Error(`${path} answered ${response.statusCode}`));
        response.resume().on('end', resolve);
      })
        .on('error', reject)
        .end(body && JSON.stringify(body)),
    );
  }

  publish(context: string, set: (value: string) => Record<string, string>): Promise<void> {
    const baseRevision = this.revisions.get(context) ?? 0;
    this.revisions.set(context, baseRevision + 1);
    return this.send(`/config/${context}/releases`, { baseRevision, set: set(`value ${baseRevision}`) });
  }
}
