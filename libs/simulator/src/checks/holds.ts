import { Violation } from './violation';

/** A lock or a leadership that an application has been granted. */
export interface Grant {
  readonly path: string;
  readonly shared: boolean;
  readonly token: number;
  readonly signal: AbortSignal;
  readonly holder: { readonly name: string; readonly canHear: boolean };
}

/** Every grant of a run. Nobody may get one while a rival still believes in its own. */
export class Holds {
  readonly grants: Grant[] = [];

  /** Call at the moment when the application gets it. */
  add(grant: Grant): void {
    const { path, shared, token, holder } = grant;
    for (const rival of this.grants) {
      if (rival.path !== path || (rival.shared && shared)) continue;
      // A process that is paused or dead can be told nothing. That is what the token is for.
      if (!rival.signal.aborted && rival.holder.canHear) {
        throw new Violation('one holder', `${holder.name} got ${path} before the signal of ${rival.holder.name} fired`);
      }
      if (rival.token >= token) {
        throw new Violation('one holder', `${holder.name} got ${path} with the token ${token}, after ${rival.token}`);
      }
    }
    this.grants.push(grant);
  }
}
