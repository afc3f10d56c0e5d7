import { Injectable } from '@nestjs/common';
import type { Override, OverrideChange, OverrideQuery } from '@quorate/contract';
import { encodeOverride, overridePath, parseOverride } from '@quorate/sdk';
import { AuditedWriter, type Edit } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { pageOf, type Page } from '../http/paging';
import { overrideOf } from './instance-row';
import { Registry } from './registry';
import { noSuchInstance } from './services.service';

type Setting = Pick<Override, 'drained' | 'weight'>;

/** Drains and weights. They are kept by instance id, apart from the registrations. */
@Injectable()
export class OverridesService {
  constructor(
    private readonly registry: Registry,
    private readonly writer: AuditedWriter,
  ) {}

  async list(service: string, query: OverrideQuery): Promise<Page<Override>> {
    const { view, rows } = (await this.registry.current()).get(service) ?? {};
    const overrides = [...(view?.overrides.keys() ?? [])].flatMap((id) => {
      const override = view && overrideOf(view, id);
      return override ? [{ id, service, ...override, registered: rows?.has(id) ?? false }] : [];
    });
    return pageOf(overrides, query, ({ id, reason, author }) => [id, reason, author]);
  }

  async change(caller: Caller, service: string, id: string, change: OverrideChange): Promise<void> {
    const entry = (await this.registry.current()).get(service);
    // A mistyped id must not pass for a drain.
    if (!entry?.rows.has(id) && !entry?.view?.overrides.has(id)) throw noSuchInstance(service, id);
    const subject = { path: overridePath(service, id), target: `${service}/${id}` };
    await this.writer.change(caller, subject, (node) => {
      const stored = node && parseOverride(node);
      const before: Setting = { drained: stored?.drained ?? false, weight: stored?.weight ?? null };
      const { reason, drained = before.drained, weight = before.weight } = change;
      const after = { drained, weight };
      const isLifted = !drained && weight === null;
      const isSame = drained === before.drained && weight === before.weight;
      if (isLifted ? !stored : isSame && reason === stored?.reason) return null;
      // The reason that an instance shows for being drained stays that of the drain.
      const grounds =
        stored?.drained && change.drained === undefined ? stored : { reason, by: caller.username, at: Date.now() };
      const data = isLifted ? null : encodeOverride({ ...grounds, ...after });
      return { data, ...wordsFor(before, after, change), comment: reason, before, after };
    });
  }
}

function wordsFor(before: Setting, after: Setting, change: OverrideChange): Pick<Edit, 'action' | 'summary'> {
  const weighing = after.weight === null ? 'Gave it its own weight back' : `Set the weight to ${after.weight}`;
  const isReweighed = after.weight !== before.weight;
  if (after.drained === before.drained && (isReweighed || !change.drained))
    return { action: 'instance.weight', summary: weighing };
  const rest = isReweighed ? `; ${weighing.toLowerCase()}` : '';
  return after.drained
    ? { action: 'instance.drain', summary: `Drained it${rest}` }
    : { action: 'instance.undrain', summary: `Lifted the drain${rest}` };
}
