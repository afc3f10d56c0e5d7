import { Injectable } from '@nestjs/common';
import { digestIdentity } from '@quorate/client';
import type { CredentialQuery, IssuedCredential, NewCredential, Rotation, ServiceCredential } from '@quorate/contract';
import { appCredential, nameProblem, SHARED_APP } from '@quorate/sdk';
import { randomBytes } from 'node:crypto';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import type { StoredCredential } from '../platform/access-rules';
import { CredentialStore, idText, type CredentialId } from './credential-store';

const MAX_PREVIOUS = 4;

@Injectable()
export class CredentialsService {
  constructor(private readonly store: CredentialStore) {}

  async list({ kind, ...query }: CredentialQuery): Promise<Page<ServiceCredential>> {
    const wanted = (await this.store.all()).filter((credential) => credential.kind === (kind ?? credential.kind));
    return pageOf(wanted.map(credentialOf), query, ({ name, issuedBy }) => [name, issuedBy]);
  }

  async issue(caller: Caller, id: NewCredential): Promise<IssuedCredential> {
    const problem = problemOf(id);
    if (problem !== null) throw ApiProblem.invalid([{ field: 'name', message: `is no name: ${problem}` }]);
    const { secret, credential } = generate(caller, id);
    await this.store.change(caller.origin, id, (current) => {
      if (current) throw new ApiProblem('conflict', `${id.name} has a credential already. Rotate that one.`);
      return { next: credential, action: 'credential.issue', summary: `Issued an ${id.kind} credential` };
    });
    return { ...credentialOf(credential), secret };
  }

  async rotate(caller: Caller, id: CredentialId, { graceSeconds }: Rotation): Promise<IssuedCredential> {
    const { secret, credential } = generate(caller, id);
    const until = new Date(Date.now() + graceSeconds * 1000).toISOString();
    await this.store.change(caller.origin, id, (current) => {
      assertExists(id, current);
      // No password outlasts the grace that this rotation gives, so 0 leaves only the new one.
      const olderOnes = current.previous.map((old) => (old.until < until ? old : { ...old, until }));
      credential.previous = graceSeconds === 0 ? [] : [...olderOnes, { digest: current.digest, until }];
      if (credential.previous.length > MAX_PREVIOUS) {
        throw new ApiProblem('conflict', `${id.name} has ${MAX_PREVIOUS} old passwords that still work. Retire them.`);
      }
      const summary = `Rotated it; the old password ${graceSeconds === 0 ? 'ends now' : `works until ${until}`}`;
      return { next: credential, action: 'credential.rotate', summary };
    });
    return { ...credentialOf(credential), secret };
  }

  async retirePrevious(caller: Caller, id: CredentialId): Promise<void> {
    const applied = await this.store.change(caller.origin, id, (current) => {
      assertExists(id, current);
      if (current.previous.length === 0) return null;
      return { next: { ...current, previous: [] }, action: 'credential.retire', summary: 'Ended the old password' };
    });
    if (!applied) throw notYetEverywhere();
  }

  async revoke(caller: Caller, id: CredentialId): Promise<void> {
    const applied = await this.store.change(caller.origin, id, (current) => {
      assertExists(id, current);
      return { next: null, action: 'credential.revoke', summary: `Revoked an ${id.kind} credential` };
    });
    if (!applied) throw notYetEverywhere();
  }
}

function problemOf({ kind, name }: CredentialId): string | null {
  if (kind === 'operator') return /^[\w.@-]+$/.test(name) ? null : 'it must be ASCII letters, digits and _ . @ -';
  if (name === SHARED_APP) return 'it stands for the config that all apps share';
  return name.includes(',') ? 'a comma would start a profile' : nameProblem(name);
}

/** No app has a "/" in its name, so an operator's user is never taken for an app's. */
function generate(
  { username }: Caller,
  { kind, name }: CredentialId,
): { secret: string; credential: StoredCredential } {
  const [password, user] = [randomBytes(24).toString('hex'), `operator/${name}`];
  const { text, identity } =
    kind === 'app'
      ? appCredential(name, password)
      : { text: `${user}:${password}`, identity: digestIdentity(user, password) };
  const issue = { issuedAt: new Date().toISOString(), issuedBy: username };
  return { secret: text, credential: { kind, name, digest: identity.id, ...issue, previous: [] } };
}

function credentialOf({ kind, name, digest, issuedAt, issuedBy, previous }: StoredCredential): ServiceCredential {
  const previousUntil = previous.at(-1)?.until ?? null;
  return { id: idText({ kind, name }), kind, name, user: digest.split(':')[0], issuedAt, issuedBy, previousUntil };
}

function assertExists(id: CredentialId, current: StoredCredential | undefined): asserts current {
  if (!current) throw new ApiProblem('not-found', `There is no credential ${shorten(idText(id))}.`);
}

function notYetEverywhere(): ApiProblem {
  return new ApiProblem(
    'outcome-unknown',
    'The password is withdrawn, but the ensemble was lost before every ACL followed. They do once it is back.',
  );
}
