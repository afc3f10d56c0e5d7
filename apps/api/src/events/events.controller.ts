import { Controller, Get, Req, Res, type OnModuleDestroy } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import { LiveEvent } from '@quorate/contract';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { PassThrough } from 'node:stream';
import { Allow } from '../auth/access';
import { AuthService } from '../auth/auth.service';
import { ApiProblem } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { eventFor } from './event-filter';
import { LiveEvents } from './live-events';

const HEARTBEAT_MS = 15_000;
const RECONNECT_MS = 1000;
/** A reader that falls this far behind is dropped. It reads everything again when it comes back. */
const MAX_UNSENT_BYTES = 1024 * 1024;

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
  follow(@Req() request: FastifyRequest, @Res() reply: FastifyReply): void {
    const stream = new PassThrough();
    // A stream outlasts the check at its start, so each event is checked against the caller's roles as they are then.
    const send = async (event: LiveEvent): Promise<void> => {
      let visible: LiveEvent | null;
      try {
        visible = eventFor(await this.auth.authenticate(request), event);
      } catch (error) {
        const isOutage = error instanceof ApiProblem && error.code === 'unavailable';
        if (!isOutage || event.topic !== 'status') return void stream.end();
        visible = event;
      }
      if (!visible || !stream.writable) return;
      if (stream.writableLength > MAX_UNSENT_BYTES) reply.raw.destroy();
      else stream.write(`data: ${JSON.stringify(visible)}\n\n`);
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
