import { diffKeys } from '.';

const keys = (values: Record<string, string>) => new Map(Object.entries(values));

it('tells an empty value from an absent key', () => {
  expect(diffKeys(keys({ same: '1', gone: '', b: '1' }), keys({ same: '1', b: '2', added: '' }))).toEqual([
    { key: 'added', before: null, after: '' },
    { key: 'b', before: '1', after: '2' },
    { key: 'gone', before: '', after: null },
  ]);
});
