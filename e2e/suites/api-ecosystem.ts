import { Consumer, InstanceMatch, Service, TargetGroup } from '@quorate/contract';
import { DUBBO, put, type Stage, stockJson } from './api-instances';

/** Other tools' registrations, and lists across services. */
export function describeEcosystem(stage: Stage): void {
  const kindsOf = async (name: string) =>
    Service.parse(await stage.platform.get(`/services/${name}`)).flags.map(({ kind }) => kind);

  it('reads Spring and Dubbo side by side, flags the mix, and lets no bad node hide another', async () => {
    const { platform, client } = stage;
    await put(client, '/services/eco-mix/spring', stockJson(8080, { 'team.name': 'Zoë' }));
    await put(client, '/services/eco-mix/dubbo', stockJson(20880, {}, DUBBO));
    await put(client, '/services/eco-mix/plain', '{"address":"::1","sslPort":8443}');
    await put(client, '/services/eco-mix/bad', '127.0.0.1', { ephemeral: false });
    expect(await platform.get('/services/eco-mix/instances')).toMatchObject([
      { id: 'bad', status: 'unhealthy', cause: 'bad-node', flavour: null, flags: [{ kind: 'bad-node' }] },
      { id: 'dubbo', status: 'up', flavour: 'dubbo3' },
      { id: 'plain', status: 'up', flavour: 'curator' },
      { id: 'spring', status: 'up', flavour: 'spring' },
    ]);
    expect(await kindsOf('eco-mix')).toEqual(['mixed-flavours', 'bad-nodes']);
    expect(await platform.get('/timeline/chart?service=eco-mix&buckets=1&minutes=527040')).toMatchObject({
      buckets: [{ joined: 4, failures: 0 }],
    });
    expect(await platform.get('/services?troubled=true&q=eco-')).toMatchObject([{ name: 'eco-mix' }]);
  });

  it('reads Dubbo 2 providers and consumers, and says that it cannot rewrite them', async () => {
    const { platform, client } = stage;
    const node = (folder: string, url: string) =>
      put(client, `/dubbo/eco-Orders/${folder}/${encodeURIComponent(url)}`, '127.0.0.1');
    await node('providers', 'dubbo://127.0.0.1:20880/eco-Orders?application=orders&version=1.0.0');
    await node('consumers', 'consumer://127.0.0.1/eco-Orders?application=shop&side=consumer');
    const [provider] = await platform.get('/services/eco-Orders/instances');
    expect(provider).toMatchObject({ flavour: 'dubbo2', port: 20880, metadata: { version: '1.0.0' } });
    expect(Consumer.array().parse(await platform.get('/services/eco-Orders/consumers'))).toMatchObject([
      { kind: 'dubbo2', app: 'shop' },
    ]);
    await platform.change('PATCH', `/services/eco-Orders/overrides/${provider.id}`, {
      drained: true,
      reason: 'a test',
    });
    await platform.shows('/services/eco-Orders/instances', [
      { status: 'draining', flags: [{ kind: 'not-rewritable' }] },
    ]);
  });

  it('searches across services, in pages that neither skip nor overlap', async () => {
    const ids = async (query: string) =>
      InstanceMatch.array()
        .parse(await stage.platform.get(`/instances?${query}`))
        .map(({ id }) => id);
    const all = await ids('q=ECO-');
    expect(all).toEqual([
      ...['bad', 'dubbo', 'plain', 'spring'].map((id) => `eco-mix/${id}`),
      expect.stringMatching(/^eco-Orders/),
    ]);
    expect([...(await ids('q=eco-&perPage=3')), ...(await ids('q=eco-&perPage=3&page=2'))]).toEqual(all);
    // Without a text, whole services are skipped by their counts.
    for (const query of ['perPage=4&page=2', 'status=not-up&sort=status&perPage=2&page=2']) {
      expect(await ids(query)).toEqual(await ids(`${query}&q=/`));
    }
    expect(await ids('q=eco-&order=desc')).toEqual(all.toReversed());
    expect(await ids('q=eco-&status=not-up&sort=status&order=desc')).toEqual([all[4], 'eco-mix/bad']);
    expect(await ids(`q=${encodeURIComponent('name=ZOË')}`)).toEqual(['eco-mix/spring']);
  });

  it('gives Prometheus each readable instance, and follows changes', async () => {
    const { platform } = stage;
    const targets = async () =>
      TargetGroup.array().parse(await platform.get('/prometheus/targets?service=eco-mix&service=nobody'));
    expect(await targets()).toMatchObject([
      { targets: ['127.0.0.1:8080'], labels: { service: 'eco-mix', __meta_quorate_metadata_team_name: 'Zoë' } },
      { targets: ['127.0.0.1:20880'], labels: { __meta_quorate_status: 'up' } },
      { targets: ['[::1]:8443'], labels: { __scheme__: 'https' } },
    ]);
    await stage.client.delete('/services/eco-mix/dubbo');
    expect(await targets()).toHaveLength(2);
    expect((await platform.request('/prometheus/targets', { headers: {} })).status).toBe(401);
  });

  it('lets an operator remove a bad node that no session keeps', async () => {
    await stage.platform.change('DELETE', '/services/eco-mix/instances/bad');
    expect(await kindsOf('eco-mix')).toEqual(['mixed-flavours']);
  });

  it('warns before a child list reaches 1 MiB, and pages it', async () => {
    const { platform, client } = stage;
    const url = (index: number) => `dubbo://127.0.0.1:${20_000 + index}/Wide?methods=${'m'.repeat(4000)}`;
    const add = (index: number) => put(client, `/dubbo/Wide/providers/${encodeURIComponent(url(index))}`, '');
    await Promise.all(Array.from({ length: 190 }, (_, index) => add(index)));
    expect(await kindsOf('Wide')).toEqual([]);
    await Promise.all(Array.from({ length: 10 }, (_, index) => add(190 + index)));
    expect((await platform.get('/services/Wide')).flags).toEqual([
      { kind: 'large-child-list', message: expect.stringMatching(/takes 79\d KiB/) },
    ]);
    const page = await platform.request('/services/Wide/instances?sort=address&perPage=2&page=100');
    expect([page.headers.get('x-total-count'), page.body.map(({ port }: { port: number }) => port)]).toEqual([
      '200',
      [20_198, 20_199],
    ]);
  });
}
