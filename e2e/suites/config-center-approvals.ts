import { Proposal } from '@quorate/contract';
import type { ConfigCenter } from './config-center';

export function describeApprovals(center: ConfigCenter): void {
  describe('a protected context', () => {
    const context = 'pay,prod';
    let author, approver, editor;
    const revision = async () => (await center.platform.get(`/config/${context}`)).revision;
    const changeSet = async (change: object, more?: object) => ({
      releases: [{ context, baseRevision: await revision(), ...change }],
      ...more,
    });
    const propose = async (change: object, more?: object) =>
      Proposal.parse((await author.send('POST', '/proposals', await changeSet(change, more))).body);

    beforeAll(async () => {
      const { platform } = center;
      await center.release(context, { set: { limit: '10' } });
      await center.release('pay', { set: { limit: '1' } });
      author = await platform.addCaller('pay-admin', [{ role: 'admin', app: 'pay' }]);
      approver = await platform.addCaller('pay-approver', [{ role: 'approver', app: 'pay', profile: 'prod' }]);
      editor = await platform.addCaller('pay-editor', [{ role: 'editor', app: 'pay' }]);
    });

    it('is protected by an admin alone', async () => {
      expect((await editor.send('POST', '/change-sets', await changeSet({ protected: true }))).status).toBe(403);
      expect((await center.release(context, { protected: true })).summary).toBe('Protected the context');
      expect(await center.platform.get(`/config/${context}`)).toMatchObject({ protected: true });
    });

    it('lets no route change it on one word, not even an admin’s', async () => {
      const { platform } = center;
      const edits = [{ key: 'limit', value: '99' }];
      const draft = (await platform.change('PATCH', `/drafts/${context}`, { baseRevision: 2, edits })).version;
      const copy = { from: 'pay', revision: 1, keys: ['limit'] };
      const set = { limit: '99' };
      for (const change of [
        { set },
        { draft },
        { copy },
        { delete: true },
        { protected: false },
        { secret: { limit: true } },
      ]) {
        expect((await platform.publish(context, { baseRevision: 2, ...change })).body.code).toBe('needs-approval');
        expect((await platform.send('POST', '/change-sets', await changeSet(change))).body.code).toBe('needs-approval');
      }
      const canary = await platform.send(
        'POST',
        '/change-sets',
        await changeSet({ set }, { canary: { percent: 100 } }),
      );
      expect(canary.body.code).toBe('needs-approval');
      const { body: preview } = await platform.send('POST', '/change-sets/preview', await changeSet({ set }));
      expect(preview.needsApproval).toBe(true);
      expect(await platform.get(`/config/${context}`)).toMatchObject({ revision: 2, values: { limit: '10' } });
    });

    it('changes when a second person who may approve does so, once', async () => {
      const edits = [{ key: 'limit', value: '20' }];
      const draft = (await author.send('PATCH', `/drafts/${context}`, { baseRevision: 2, edits })).body.version;
      const { id, diffs } = await propose({ draft }, { comment: 'Sale' });
      expect(diffs).toMatchObject([{ changes: [{ key: 'limit', before: '10', after: '20' }] }]);
      expect((await author.send('POST', `/proposals/${id}/approve`)).body.detail).toContain('someone else');
      expect((await editor.send('POST', `/proposals/${id}/approve`)).status).toBe(403);
      expect((await editor.send('POST', `/proposals/${id}/reject`)).status).toBe(403);
      const answers = await Promise.all([1, 2].map(() => approver.send('POST', `/proposals/${id}/approve`)));
      expect(answers.map(({ status }) => status).sort()).toEqual([201, 404]);
      expect((await center.platform.get(`/config/${context}/releases`))[0]).toMatchObject({
        ...{ revision: 3, author: 'pay-admin', comment: 'Sale' },
        summary: 'Changed limit; approved by pay-approver',
      });
      expect((await author.send('GET', '/drafts')).body).toEqual([]);
    });

    it('does not take a proposal whose diff is no longer true', async () => {
      const [first, second] = [await propose({ restore: 1 }), await propose({ set: { limit: '30' } })];
      await approver.send('POST', `/proposals/${first.id}/approve`);
      expect((await approver.send('GET', '/proposals')).body).toMatchObject([{ id: second.id, stale: true }]);
      expect((await approver.send('POST', `/proposals/${second.id}/approve`)).status).toBe(409);
      expect((await approver.send('POST', `/proposals/${second.id}/reject`, { comment: 'Late' })).status).toBe(204);
      expect(await center.platform.get('/audit?action=config.reject')).toMatchObject([
        { actor: 'pay-approver', comment: 'Late' },
      ]);
      expect(await center.values(context)).toEqual({ limit: '10' });
    });

    it('needs an approver of every context in a change set', async () => {
      const { releases } = await changeSet({ set: { limit: '40' } });
      const both = [...releases, { context: 'pay', baseRevision: 1, set: { limit: '4' } }];
      const { id } = (await author.send('POST', '/proposals', { releases: both })).body;
      expect((await approver.send('POST', `/proposals/${id}/approve`)).status).toBe(403);
      expect((await author.send('POST', `/proposals/${id}/reject`)).status).toBe(204);
    });

    it('gets a canary, and loses its protection, by approval too', async () => {
      const { id } = await propose({ set: { limit: '50' } }, { canary: { percent: 10 } });
      const { canary } = (await approver.send('POST', `/proposals/${id}/approve`)).body;
      expect((await author.send('POST', `/config/${context}/canary/${canary.id}/promote`)).status).toBe(201);
      await approver.send('POST', `/proposals/${(await propose({ protected: false })).id}/approve`);
      expect(await center.platform.get(`/config/${context}`)).toMatchObject({
        protected: false,
        values: { limit: '50' },
      });
    });
  });
}
