import { Controller, Get, Res, type OnModuleDestroy } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import { LiveEvent, type Permission } from '@quorate/contract';
import type { FastifyReply } from 'fastify';
import { PassThrough } from 'node:stream';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AuthService } from '../auth/auth.service';
import { EnsembleLink } from '../platform/ensemble-link';
import { LiveEvents } from './live-events';

const HEARTBEAT_MS = 15_000;
const RECONNECT_MS = 1000;
/** A reader that falls this far behind is dropped. It reads everything again when it comes back. */
const MAX_UNSENT_BYTES = 1024 * 1024;

const PERMISSION_OF: Record<Exclude<LiveEvent['topic'], 'status'>, Permission> = {
  services: 'services:read',
  timeline: 'services:read',
  config: 'config:read',
  audit: 'audit:read',
  sessions: 'ensemble:read',
  ensemble: 'ensemble:read',
};

@Controller('events')
export class EventsController implements OnModuleDestroy {
  private readonly streams = new Set<PassThrough>();

  constructor(
    private readonly events: LiveEvents,
    private readonly link: EnsembleLink,
    private readonly auth: AuthService,
  ) {}

  @Get()
  @Allow('any-user')
  @ApiOperation({ summary: 'Follow changes, as server-sent events' })
  @ApiProduces('text/event-stream')
  @ApiOkResponse({ standardSchema: LiveEvent })
  follow(@CurrentCaller() caller: Caller, @Res() reply: FastifyReply): void {
    const stream = new PassThrough();
    const send = async (event: LiveEvent): Promise<void> => {
      if (event.topic !== 'status' && !caller.permissions.includes(PERMISSION_OF[event.topic])) return;
      const allowed = await this.auth.isStillIn(caller).catch(() => event.topic === 'status');
      if (!stream.writable) return;
      if (!allowed) stream.end();
      else if (stream.writableLength > MAX_UNSENT_BYTES) reply.raw.destroy();
      else stream.write(`data: ${JSON.stringify(event)}\n\n`);
    };
    const sendStatus = (): void => void send({ topic: 'status', connected: this.link.isConnected });

    const heartbeat = setInterval(sendStatus, HEARTBEAT_MS);
    const subscriptions = [
      this.events.subscribe((event) => void send(event)),
      this.link.client.onStateChange(sendStatus),
    ];
    this.streams.add(stream);
    reply.raw.once('close', () => stream.destroy());
    stream.once('close', () => {
      clearInterval(heartbeat);
      subscriptions.forEach((unsubscribe) => unsubscribe());
      this.streams.delete(stream);
    });

    stream.write(`retry: ${RECONNECT_MS}\n\n`);
    sendStatus();
    reply.type('text/event-stream').header('x-accel-buffering', 'no').send(stream);
  }

  onModuleDestroy(): void {
    for (const stream of this.streams) stream.end();
  }
}
