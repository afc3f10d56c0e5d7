import { HttpException } from '@nestjs/common';
import type { HealthCheck } from '@quorate/sdk';

/**
 * Terminus fails with an HTTP exception whose message says nothing, so the reason is made from its report. It names
 * the indicators only: every subscriber can read it, and their messages may hold addresses or credentials.
 */
export function explainingTerminus(check: HealthCheck): HealthCheck {
  return async () => {
    try {
      return await check();
    } catch (cause) {
      const report = cause instanceof HttpException ? (cause.getResponse() as { error?: unknown }) : {};
      const down = typeof report.error === 'object' ? Object.keys(report.error ?? {}) : [];
      throw down.length === 0 ? cause : new Error(`Down: ${down.join(', ')}`, { cause });
    }
  };
}
