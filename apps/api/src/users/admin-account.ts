import { Inject, Injectable } from '@nestjs/common';
import { MIN_PASSWORD_LENGTH } from '@quorate/contract';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { NOBODY } from '../audit/audit-record';
import type { AuditedWriter } from '../audit/audited-writer';
import { Accounts, ADMIN, ADMIN_GRANTS, newUser, userPath, type StoredUser } from '../auth/accounts';
import { generatePassword, hashPassword, verifyPassword } from '../auth/passwords';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { readOrCreatePrivateFile } from '../platform/private-file';
import { ignoring } from '../platform/private-nodes';

/** How to get in. */
export interface AdminAccess {
  /** Only at the start that generated it. */
  password?: string;
  /** If this data directory has it. */
  passwordFile?: string;
}

function passwordFileIn(dataDir: string): string {
  return join(dataDir, 'admin-password');
}

@Injectable()
export class AdminAccount {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly accounts: Accounts,
  ) {}

  /** Generates the admin's password at the first start. The file comes first, so no crash loses it. */
  async ensure(): Promise<AdminAccess> {
    const passwordFile = passwordFileIn(this.options.dataDir);
    if (await this.accounts.readUser(ADMIN)) return existsSync(passwordFile) ? { passwordFile } : {};
    // A file that is there is kept: it may be all that remembers the password of another ensemble.
    const password = (await readOrCreatePrivateFile(passwordFile, generatePassword)).normalize();
    if (password.length < MIN_PASSWORD_LENGTH) {
      throw new Error(
        `${passwordFile} holds fewer than ${MIN_PASSWORD_LENGTH} characters. Delete it to get a new one.`,
      );
    }
    const user = newUser(ADMIN, { grants: ADMIN_GRANTS, password: await hashPassword(password) });
    const acl = this.acls.private;
    await this.link.run(() =>
      this.link.client.create(userPath(ADMIN), JSON.stringify(user), { acl }).catch(ignoring('NodeExists')),
    );
    const stored = (await this.accounts.readUser(ADMIN))?.value;
    if (stored?.uid === user.uid || (await verifyPassword(password, stored?.password ?? undefined))) {
      return { password, passwordFile };
    }
    // Another copy of the API was first, and has printed its own.
    await rm(passwordFile);
    return {};
  }
}

export async function replaceAdminPassword(writer: AuditedWriter, dataDir: string): Promise<Required<AdminAccess>> {
  const passwordFile = passwordFileIn(dataDir);
  await rm(passwordFile, { force: true });
  const password = await readOrCreatePrivateFile(passwordFile, generatePassword);
  const change = { password: await hashPassword(password), loginEpoch: randomUUID(), disabled: false };
  await writer.change({ origin: NOBODY }, { path: userPath(ADMIN), target: ADMIN }, (node) => {
    const user = node ? (JSON.parse(node.data.toString()) as StoredUser) : newUser(ADMIN, { grants: ADMIN_GRANTS });
    const data = JSON.stringify({ ...user, ...change });
    return { data, action: 'auth.password-reset', summary: 'Reset the password from the command line' };
  });
  return { password, passwordFile };
}
