import { Client, type Credential, type MembersReport } from '@quorate/client';

const ANSWER_TIMEOUT_MS = 1000;

/** A session on each member but the one that the API's own session is on. Only a member knows its own connections. */
export class MemberClients {
  private readonly byAddress = new Map<string, Client>();
  private closed = false;

  constructor(private readonly credential: Credential) {}

  get all(): Client[] {
    return [...this.byAddress.values()];
  }

  /** Reads a virtual znode on each of the other members. Those that do not answer in time are left out. */
  async read<Report>({ members, answeredBy }: MembersReport, path: string): Promise<Report[]> {
    const others = members.filter(({ id, role }) => id !== answeredBy && role !== 'unreachable' && role !== 'looking');
    const addresses = others.flatMap(({ address }) => address ?? []);
    for (const address of this.byAddress.keys()) if (!addresses.includes(address)) void this.drop(address);
    const answers = await Promise.all(addresses.map((address) => this.ask(address, path).catch(() => undefined)));
    return answers.flatMap((data) => (data ? [JSON.parse(data.toString()) as Report] : []));
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.byAddress.keys()].map((address) => this.drop(address)));
  }

  private async ask(address: string, path: string): Promise<Buffer | undefined> {
    if (this.closed) return undefined;
    let client = this.byAddress.get(address);
    if (!client || client.state === 'closed') {
      this.byAddress.set(address, (client = new Client(address, { auth: [this.credential] })));
      await client.connected(ANSWER_TIMEOUT_MS);
    }
    if (client.state !== 'connected') return undefined;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ANSWER_TIMEOUT_MS)));
    return (await Promise.race([client.getData(path), late]).finally(() => clearTimeout(timer)))?.data;
  }

  private async drop(address: string): Promise<void> {
    const client = this.byAddress.get(address);
    this.byAddress.delete(address);
    await client?.close();
  }
}
