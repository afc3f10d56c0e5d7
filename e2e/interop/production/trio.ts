import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quorateJson } from '../../support/cli';
import { tempDir } from '../../support/files';
import { Platform, startQuorate } from '../../support/platform';
import { freePorts } from '../../support/ports';

/** `quorate start --zoo-cfg`. Each has a working directory of its own, as it would have a machine. */
export class Member extends Platform {
  constructor(
    readonly home: string,
    readonly env: Record<string, string>,
  ) {
    super({ dataDir: join(home, 'data') });
  }

  launch(): void {
    this.process = startQuorate(['start'], { QUORATE_ADMIN_TOKEN: this.token, ...this.env }, this.home);
  }

  override async start(): Promise<void> {
    this.launch();
    await this.process.waitForOutput(/^Ready\.$/m);
    this.url = /Console +(\S+)/.exec(this.process.stdout)![1];
    this.connectString = /Ensemble +(\S+)/.exec(this.process.stdout)![1];
    this.password = /Password +(\S+) +\(shown once/.exec(this.process.stdout)?.[1] ?? this.password;
  }
}

/** Three members with one zoo.cfg, one key and one database. None is started. */
export async function prepareTrio(database: string, existingKey?: string) {
  const directory = tempDir('trio');
  const [zooCfg, keyFile] = ['zoo.cfg', 'platform.key'].map((name) => join(directory.path, name));
  const ports = await freePorts(12);
  const portsOf = (id: number) => ports.slice(4 * id - 4);
  const lineOf = (id: number) =>
    `server.${id}=127.0.0.1:${portsOf(id)[0]}:${portsOf(id)[1]};127.0.0.1:${portsOf(id)[2]}`;
  writeFileSync(zooCfg, ['dataDir=data', 'tickTime=2000', ...[1, 2, 3].map(lineOf), ''].join('\n'));
  await quorateJson(
    existingKey ? ['key', 'backup', keyFile, '--key-file', existingKey] : ['key', 'create', '--key-file', keyFile],
  );
  const shared = {
    QUORATE_ZOO_CFG: zooCfg,
    QUORATE_KEY_FILE: keyFile,
    QUORATE_DATABASE: database,
    QUORATE_PEER_SECRET: randomBytes(32).toString('hex'),
  };
  const members = [1, 2, 3].map((id) => {
    const home = join(directory.path, `${id}`);
    mkdirSync(home);
    return new Member(home, { ...shared, QUORATE_MY_ID: `${id}`, QUORATE_HTTP_PORT: `${portsOf(id)[3]}` });
  });
  return {
    members,
    async stop() {
      await Promise.all(members.map((member) => member.stop()));
      directory.remove();
    },
  };
}
