import type { Engine, Member, Session } from '@quorate/contract';

export type InspectedSession = Omit<Session, 'instances' | 'own'>;

/** Asks an ensemble about itself. There is one for each engine. */
export interface Inspector {
  readonly engine: Engine;
  members(): Promise<Member[]>;
  sessions(): Promise<InspectedSession[]>;
}

/** Nest's token for the {@link Inspector}. */
export const INSPECTOR = Symbol('Inspector');
