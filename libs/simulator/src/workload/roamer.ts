import { CLOSE_SESSION } from '../wire/build';
import { newSession, type WireClient } from '../wire/wire-client';
import { Worker } from './worker';

/**
 * A client as rude as the protocol allows. It pipelines behind its handshake, moves its session at any moment, goes on
 * writing to the connection that it has left, and closes its session in the middle of a burst.
 */
export class Roamer extends Worker {
  private line: WireClient | null = null;
  private heardAtMs = 0;

  protected burst(size: number): void {
    const { dice } = this;
    const previous = this.line;
    const line = this.connection();
    for (let sent = 0; sent < size; sent++) {
      const target = previous !== null && previous !== line && dice.chance(0.3) ? previous : line;
      const request = dice.chance(0.004) ? CLOSE_SESSION : this.requests.next();
      void target.send(request).then((reply) => {
        if (reply === undefined) return;
        this.answers++;
        if (target === this.line) this.heardAtMs = reply.atMs;
      });
    }
    if (previous !== line) this.process.after(dice.scale(1, 2000), () => previous?.close());
  }

  async finish(): Promise<void> {
    this.stop();
    await this.line?.send(CLOSE_SESSION);
  }

  private connection(): WireClient {
    const { line, dice, cluster } = this;
    const isSilent = cluster.nowMs - this.heardAtMs > this.settings.sessionTimeoutMs / 2;
    if (line !== null && !line.closed && !isSilent && dice.chance(0.93)) return line;
    // The ensemble has never heard of a session that a read-only member made, which has a negative id.
    const isGone = line === null || line.conversation.welcome?.timeoutMs === 0 || line.credentials.sessionId < 0n;
    this.heardAtMs = cluster.nowMs;
    const credentials = isGone ? newSession(this.settings.sessionTimeoutMs) : line.credentials;
    return (this.line = cluster.dial(this.process, dice.pick(cluster.members), {
      ...credentials,
      readOnly: dice.chance(0.7),
    }));
  }
}
