import type { AuditRow } from '@quorate/contract';
import type { Platform } from '../support/platform';
import { waitUntil } from '../support/wait';

/** Publishes without pause to several contexts at once, through whatever befalls the platform. */
export class ReleaseStream {
  readonly acknowledged: { id: string; context: string; revision: number }[] = [];
  /** The status of each answer that was not 201, or the error of a request that got none. */
  readonly failures: (number | string)[] = [];
  private readonly contexts = ['a', 'b', 'c', 'd'];
  private readonly writers: Promise<void>[];
  private stopping = false;

  /** The writers take the platforms in turn. */
  constructor(private readonly platforms: Platform[]) {
    this.writers = this.contexts.map((context, index) => this.write(platforms[index % platforms.length], context));
  }

  async more(count = 20): Promise<void> {
    const target = this.acknowledged.length + count;
    await waitUntil(`${count} more releases are acknowledged`, () => this.acknowledged.length >= target);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.writers);
  }

  /** Every revision is whole and has exactly one row, and every acknowledged one is among them. */
  async expectNothingLost(platform = this.platforms[0]): Promise<void> {
    for (const context of this.contexts) {
      const { revision, values } = await platform.get(`/config/${context}`);
      expect(await platform.get(`/audit?action=config.outside-edit&target=${context}`)).toEqual([]);
      expect(values).toEqual({ first: `${revision}`, 'second.key': `${revision}` });
      const rows: AuditRow[] = await platform.get(`/config/${context}/releases?order=asc&perPage=10000`);
      expect(rows.map((row) => row.revision)).toEqual(Array.from({ length: revision }, (_, index) => index + 1));
      const acknowledged = this.acknowledged.filter((release) => release.context === context);
      expect(acknowledged.map((release) => rows[release.revision - 1]?.id)).toEqual(acknowledged.map(({ id }) => id));
    }
  }

  private async write(platform: Platform, context: string): Promise<void> {
    for (let baseRevision = 0; !this.stopping;) {
      const set = { first: `${baseRevision + 1}`, 'second.key': `${baseRevision + 1}` };
      const answer = await platform.publish(context, { baseRevision, set }).catch(String);
      if (typeof answer !== 'string' && answer.status === 201) {
        this.acknowledged.push(answer.body);
        baseRevision = answer.body.revision;
      } else if (typeof answer !== 'string' && answer.status === 409) {
        this.failures.push(answer.status);
        baseRevision = answer.body.currentRevision;
      } else {
        this.failures.push(typeof answer === 'string' ? answer : answer.status);
        await waitUntil('it is back', async () => this.stopping || (await fetch(`${platform.url}/readyz`)).ok);
      }
    }
  }
}
