import { type NodeData, parentPath, pathProblem, type WriteOp } from '@quorate/client';
import * as fc from 'fast-check';
import { ConfigSnapshot } from '../config/config-snapshot';
import { LayerTracker } from '../config/layer-tracker';
import { contextProblem, contextState, keyOfPath, keyPath, layersOf, parseMarker } from './contexts';
import { planRelease } from './releases';

const ROOT = '/config/app';

/** Applies a multi to a map of znodes by ZooKeeper's rules. */
class Znodes extends Map<string, NodeData> {
  zxid = 0;

  put(path: string, data: unknown, version = 0) {
    return this.set(path, { data: Buffer.from(data as string), stat: { version, mzxid: ++this.zxid } } as NodeData);
  }

  apply(ops: WriteOp[]) {
    for (const op of ops) {
      if (op.type === 'create') {
        expect([this.has(op.path), op.path === ROOT || this.has(parentPath(op.path))]).toEqual([false, true]);
        this.put(op.path, op.data);
        continue;
      }
      expect(op.version).toBe(this.get(op.path).stat.version);
      if (op.type === 'setData') this.put(op.path, op.data, op.version + 1);
      else expect(this.delete(op.path) && this.children(op.path).size === 0).toBe(true);
    }
  }

  get nodes() {
    return this;
  }

  children(path: string) {
    return new Set([...this.keys()].filter((other) => parentPath(other) === path));
  }

  get state() {
    return contextState(ROOT, new Map(this));
  }
}

describe('keys', () => {
  it.each([
    ['db.pool.size', 'db/pool/size'],
    ['hosts[0].name', 'hosts[0]/name'],
    ['routes./api/v1', 'routes/%2Fapi%2Fv1'],
    ['50%.größe', '50%/größe'],
    ['a..b', 'a..b'],
    ['..', '%2E%2E'],
  ])('lays out %s where Spring Cloud looks for it', (key, path) => {
    expect(keyPath(ROOT, key)).toBe(`${ROOT}/${path}`);
  });

  it('gives every key a valid path that leads back to it', async () => {
    const awkward = fc.constantFrom('.', '/', '%', '2', 'E', 'F', '%25', '\0', '\u0085', '\ufffd', '😀');
    await fc.assert(
      fc.property(
        fc.string({ minLength: 1, unit: fc.oneof(awkward, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })) }),
        (key) => {
          const path = keyPath(ROOT, key);
          return pathProblem(path) === null && keyOfPath(ROOT, path) === key;
        },
      ),
      { numRuns: 3000, seed: 1 },
    );
  });

  it("reads another tool's percent signs as they are", () => {
    expect(keyOfPath(ROOT, `${ROOT}/a%20b/%FF`)).toBe('a%20b.%FF');
  });
});

describe('releases', () => {
  it('leave exactly the wanted values, whatever came before', async () => {
    const key = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('.'));
    const edit = fc.dictionary(key, fc.constantFrom('', 'x', 'y', null));
    await fc.assert(
      fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
        const znodes = new Znodes();
        const tracker = new LayerTracker(ROOT);
        const wanted = new Map<string, string>();
        edits.forEach((edited, index) => {
          const set = Object.entries(edited).filter(([, value]) => value !== null);
          const remove = Object.keys(edited).filter((name) => edited[name] === null);
          const { ops } = planRelease(znodes.state, { revision: index + 1, set, remove });
          znodes.apply(ops);
          tracker.update(
            znodes,
            ops.map(({ path }) => path),
          );
          for (const [name, value] of set) wanted.set(name, value);
          for (const name of remove) wanted.delete(name);
          expect([...znodes.state.values].sort()).toEqual([...wanted].sort());
          expect([...tracker.values].sort()).toEqual([...wanted].sort());
          expect(znodes.state.marker.revision).toBe(index + 1);
        });
      }),
      { numRuns: 300, seed: 1 },
    );
  });

  it('write only the marker and what changes', () => {
    const znodes = new Znodes().put(ROOT, '').put(`${ROOT}/a`, '1').put(`${ROOT}/b`, '1');
    const { changes, ops } = planRelease(znodes.state, {
      revision: 1,
      set: Object.entries({ a: '1', b: '2' }),
      remove: ['c'],
    });
    expect(changes).toEqual([{ key: 'b', before: '1', after: '2' }]);
    expect(ops.map(({ path }) => path)).toEqual([ROOT, `${ROOT}/b`]);
  });

  it('treat a dotted znode name as the same key as the nested one', () => {
    const znodes = new Znodes().put(ROOT, '').put(`${ROOT}/a`, '').put(`${ROOT}/a/b`, 'old').put(`${ROOT}/a.b`, 'new');
    expect([...znodes.state.values]).toEqual([['a.b', 'new']]);
    znodes.apply(planRelease(znodes.state, { revision: 1, remove: ['a.b'] }).ops);
    expect([...znodes.keys()]).toEqual([ROOT]);
  });

  it('refuse a key that is empty, or both set and removed', () => {
    const { state } = new Znodes();
    expect(() => planRelease(state, { revision: 1, set: [['', 'x']] })).toThrow('it is empty');
    expect(() => planRelease(state, { revision: 1, set: [['a', '']], remove: ['a'] })).toThrow('both set and removed');
  });
});

describe('contexts', () => {
  it('read the same whether followed edit by edit or read whole', async () => {
    const path = fc.constantFrom('a', 'a/b', 'a.b', 'a/b/c', 'a.b/c').map((names) => `${ROOT}/${names}`);
    await fc.assert(
      fc.property(fc.array(fc.tuple(path, fc.constantFrom('', 'x', 'y', null)), { size: 'medium' }), (edits) => {
        const znodes = new Znodes().put(ROOT, '');
        const tracker = new LayerTracker(ROOT);
        for (const [edited, data] of edits) {
          if (data === null && znodes.children(edited).size === 0) znodes.delete(edited);
          if (data !== null && znodes.has(parentPath(edited))) znodes.put(edited, data);
          tracker.update(znodes, [edited]);
          expect([...tracker.values].sort()).toEqual([...znodes.state.values].sort());
        }
      }),
      { seed: 1 },
    );
  });

  it('are layered from the most particular to the shared', () => {
    expect(layersOf('orders', 'prod')).toEqual(['orders,prod', 'orders', 'application,prod', 'application']);
    expect(layersOf('application')).toEqual(['application']);
  });

  it.each(['', 'a,', ',b', 'a,b,c', 'a/b', 'orders, prod', '..'])('cannot be named %j', (context) => {
    expect(contextProblem(context)).toMatch(/no valid name/);
  });

  it('have revision 0 when another tool made their znode', () => {
    expect(parseMarker(Buffer.from('10.0.0.5')).revision).toBe(0);
  });
});

describe('typed values', () => {
  const snapshotOf = (value: string) =>
    new ConfigSnapshot(
      [{ context: 'app', revision: 1, values: new Map([['k', value]]), secretKeys: new Set() }],
      undefined,
    );

  it('are read as people type them', () => {
    expect([' 10\r\n', '010', '-1.5e3'].map((text) => snapshotOf(text).getNumber('k'))).toEqual([10, 10, -1500]);
    expect(['TRUE', ' off\n'].map((text) => snapshotOf(text).getBoolean('k'))).toEqual([true, false]);
    expect([snapshotOf('').getNumber('missing', 3), snapshotOf('').get('k', 'fallback')]).toEqual([3, '']);
  });

  it.each(['', '1,000', '0x10', '10s', '9007199254740993'])('are not guessed from %j', (text) => {
    expect(() => snapshotOf(text).getNumber('k', 1)).toThrow('config key "k" in app');
    expect(() => snapshotOf(text).getBoolean('k', true)).toThrow('not true or false');
  });
});
