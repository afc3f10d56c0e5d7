import { Inject, Injectable } from '@nestjs/common';
import { API_ROOT } from '@quorate/contract';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { OPTIONS, type ApiOptions } from '../options';
import { TREE_ID } from '../platform/bootstrap';

export const LOGIN_LIFETIME_MS = 12 * 60 * 60 * 1000;

const SETTINGS = {
  login: { path: API_ROOT, httpOnly: true, sameSite: 'strict', maxAge: LOGIN_LIFETIME_MS / 1000 },
  // Lax, since it must come back with the redirect from the provider's site.
  oidc: { path: `${API_ROOT}/auth/oidc`, httpOnly: true, sameSite: 'lax', maxAge: 600 },
} as const;

type Kind = keyof typeof SETTINGS;

@Injectable()
export class Cookies {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    @Inject(TREE_ID) private readonly treeId: string,
  ) {}

  read(request: FastifyRequest, kind: Kind): string | undefined {
    return request.cookies[this.nameOf(kind)];
  }

  set(reply: FastifyReply, kind: Kind, value: string): void {
    const { protocol, headers } = reply.request;
    // Behind a proxy that ends TLS, only the browser or the operator knows the scheme.
    const secure = [protocol, headers.origin ?? this.options.publicUrl].some((text) => text?.startsWith('https'));
    reply.setCookie(this.nameOf(kind), value, { ...SETTINGS[kind], secure });
  }

  clear(reply: FastifyReply, kind: Kind): void {
    reply.clearCookie(this.nameOf(kind), SETTINGS[kind]);
  }

  /** Browsers share cookies between the ports of a host, so each platform has names of its own. */
  private nameOf(kind: Kind): string {
    return `quorate-${kind}-${this.treeId.slice(0, 8)}`;
  }
}
