import { Injectable } from '@nestjs/common';
import { childPath, type NodeData } from '@quorate/client';
import type { Check, CheckSettings } from '@quorate/contract';
import { isDeepStrictEqual } from 'node:util';
import { AuditedWriter, type Subject } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { CHECKS_PATH } from '../platform/private-nodes';
import { Registry } from '../services/registry';

/** A check may be set before its service has an instance, and stays when the last one has left. */
@Injectable()
export class ChecksService {
  constructor(
    private readonly registry: Registry,
    private readonly writer: AuditedWriter,
  ) {}

  async get(service: string): Promise<Check> {
    const check = (await this.registry.current()).get(service)?.check;
    if (!check) throw noCheck(service);
    return check;
  }

  async set(caller: Caller, service: string, settings: CheckSettings): Promise<Check> {
    await this.writer.change(caller, this.subject(service), (node) => {
      const before = node && settingsIn(node);
      if (isDeepStrictEqual(before, settings)) return null;
      const check: Check = {
        id: service,
        service,
        ...settings,
        author: caller.username,
        time: new Date().toISOString(),
      };
      const summary = settings.kind === 'http' ? `Set an HTTP check of ${settings.path}` : 'Set a TCP check';
      return { data: JSON.stringify(check), action: 'check.set', summary, before, after: settings };
    });
    return this.get(service);
  }

  remove(caller: Caller, service: string): Promise<void> {
    return this.writer.change(caller, this.subject(service), (node) => {
      if (!node) throw noCheck(service);
      return {
        data: null,
        action: 'check.remove',
        summary: 'Removed the check',
        before: settingsIn(node),
        after: undefined,
      };
    });
  }

  private subject(service: string): Subject {
    return { path: childPath(CHECKS_PATH, service), target: service };
  }
}

function settingsIn({ data }: NodeData): CheckSettings {
  const { kind, path, intervalMs, timeoutMs, failuresToUnhealthy, passesToHealthy } = JSON.parse(
    data.toString(),
  ) as Check;
  return { kind, path, intervalMs, timeoutMs, failuresToUnhealthy, passesToHealthy };
}

function noCheck(service: string): ApiProblem {
  return new ApiProblem('not-found', `${shorten(service)} has no check.`);
}
