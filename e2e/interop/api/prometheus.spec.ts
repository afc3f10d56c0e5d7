import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { put, startBackend, stockJson } from '../../suites/api-instances';
import { requirePackages } from '../../support/debian';
import { tempDir } from '../../support/files';
import { Platform } from '../../support/platform';
import { freePort } from '../../support/ports';
import { type Child, startProcess } from '../../support/processes';
import { startQuorumServer } from '../../support/server';
import { waitUntil } from '../../support/wait';

it("Debian's Prometheus finds and scrapes its targets through the API, and keeps them in an outage", async () => {
  requirePackages('prometheus');
  const directory = tempDir('prometheus');
  const [server, backend, port] = await Promise.all([startQuorumServer(), startBackend(), freePort()]);
  const platform = new Platform({ connect: server.connectString });
  const client = await connect(server.connectString);
  let prometheus: Child | undefined;
  const read = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).text();
  const targets = async () => JSON.parse(await read('/api/v1/targets')).data.activeTargets;
  try {
    await platform.start();
    await put(client, '/services/orders/o1', stockJson(backend.port, { 'team.name': 'Zoë', '1 odd/key': '' }));
    await put(client, '/services/orders/bad', '<xml/>');
    const source = {
      url: `${platform.url}/api/v1/prometheus/targets`,
      refresh_interval: '200ms',
      // Prometheus 2.42 does not fill in the type here, as it does for scrapes.
      authorization: { type: 'Bearer', credentials: platform.token },
    };
    const job = { job_name: 'quorate', scrape_interval: '1s', http_sd_configs: [source] };
    writeFileSync(join(directory.path, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
    prometheus = startProcess('prometheus', [
      `--config.file=${join(directory.path, 'prometheus.yml')}`,
      `--storage.tsdb.path=${join(directory.path, 'data')}`,
      `--web.listen-address=127.0.0.1:${port}`,
    ]);
    await waitUntil('the instance is scraped', () => {
      if (!backend.requests.includes('/metrics')) throw new Error(prometheus?.output);
      return true;
    });
    const found = [
      {
        labels: { service: 'orders', instance: `127.0.0.1:${backend.port}` },
        discoveredLabels: { __meta_quorate_id: 'o1', __meta_quorate_metadata_team_name: 'Zoë' },
      },
    ];
    expect(await targets()).toMatchObject(found);
    expect(await read('/metrics')).toMatch(/^prometheus_sd_http_failures_total 0$/m);

    await server.halt();
    await prometheus.waitForOutput(/503 Service Unavailable/);
    expect(await read('/metrics')).toMatch(/^prometheus_sd_discovered_targets\{config="quorate",name="scrape"\} 1$/m);
    expect(await targets()).toMatchObject(found);
  } finally {
    await Promise.all([prometheus?.kill(), platform.stop(), client.close()]);
    await Promise.all([backend.stop(), server.stop()]);
    directory.remove();
  }
});
