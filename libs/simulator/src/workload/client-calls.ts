import type { Acl, Client, CreateOptions, WriteOp } from '@quorate/client';
import type { Change, Write } from '../wire/messages';

function aclOf(entries: readonly string[]): Acl[] {
  return entries.map((entry) => entry.split(':')).map(([perms, scheme, id]) => ({ perms: Number(perms), scheme, id }));
}

function optionsOf({ mode, ttlMs, acl }: Change & { op: 'create' }): CreateOptions {
  return {
    ephemeral: mode.startsWith('ephemeral'),
    sequential: mode.endsWith('Sequential'),
    container: mode === 'container',
    ttlMs: ttlMs || undefined,
    acl: aclOf(acl),
  };
}

function stepOf(change: Change): WriteOp {
  if (change.op === 'create') return { type: 'create', path: change.path, data: change.data, ...optionsOf(change) };
  return { ...change, type: change.op } as WriteOp;
}

/** Makes a write through the production client's own methods. */
export function callWrite(client: Client, request: Write): Promise<unknown> {
  switch (request.op) {
    case 'create':
      return client.create(request.path, request.data, optionsOf(request));
    case 'setData':
      return client.setData(request.path, request.data, request);
    case 'setAcl':
      return client.setAcl(request.path, aclOf(request.acl), request);
    case 'delete':
      return client.delete(request.path, request);
    case 'check':
      return client.multi([stepOf(request)]);
    case 'multi':
      return client.multi(request.steps.map(stepOf));
    case 'sync':
      return client.sync(request.path);
    case 'closeSession':
    case 'reconfig':
      throw new Error(`the workload has no ${request.op}`);
  }
}
