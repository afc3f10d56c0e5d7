import * as fc from 'fast-check';
import { parse as parseYaml } from 'yaml';
import { ConfigTextError, type Format, FORMATS, LIMITS, parseConfig, parseKeys, stringifyConfig } from '.';

const read = (format: Format, text: string | Uint8Array) => Object.fromEntries(parseKeys(text, { format }).values);
const documents = (format: Format, text: string) =>
  parseConfig(text, { format }).documents.map(({ profile, values }) => [profile, Object.fromEntries(values)]);

function refusal(format: Format, text: string | Uint8Array) {
  try {
    parseConfig(text, { file: `orders.${format}` });
  } catch (error) {
    expect(error).toBeInstanceOf(ConfigTextError);
    return error.message;
  }
  return 'It was accepted';
}

describe('scalars (complaint 15)', () => {
  it('keep their text in YAML, with a warning where its versions disagree', () => {
    const text = 'country: NO\nzip: 01\nversion: 1.10\nid: 12345678901234567890\non: !!int 0x1F\nnone: ~\nblank:\n';
    const { values, warnings } = parseKeys(text, { format: 'yaml' });
    expect([...values.values()]).toEqual(['NO', '01', '1.10', '12345678901234567890', '0x1F', '~', '']);
    expect(values.has('on')).toBe(true);
    expect(warnings.map(({ line }) => line)).toEqual([1, 2, 6]);
    expect(warnings[0].message).toMatch(/^line 1, column 10: .*country.*YAML 1.1 and 1.2/);
  });

  it('keep their text in JSON and TOML', () => {
    const json = '{"a": 1.10, "b": 12345678901234567890, "c": 1E3, "d": null, "e": -0}';
    expect(read('json', json)).toEqual({ a: '1.10', b: '12345678901234567890', c: '1E3', d: 'null', e: '-0' });
    const toml = 'a = 1.10\nb = 1_000\nc = 1979-05-27T07:32:00.999999-07:00\nd = 0xff\n';
    expect(read('toml', toml)).toEqual({ a: '1.10', b: '1_000', c: '1979-05-27T07:32:00.999999-07:00', d: '0xff' });
  });

  it('are exported so that either version of YAML reads the same text', () => {
    const texts = ['NO', 'on', '01', '1.10', '1e3', '22:22', '2001-01-01', 'null', '~', '', '.inf', 'True', '0x1F'];
    const text = stringifyConfig([...texts.map((value) => [`k${value}k`.replaceAll('.', ''), value] as const)], 'yaml');
    for (const version of ['1.1', '1.2'] as const) {
      expect(Object.values(parseYaml(text, { version })).sort()).toEqual(texts.toSorted());
    }
  });
});

describe('structure', () => {
  it.each([
    ['yaml', 'hosts:\n  - a\n  - port: 1\n    tags: [x]\nnone: []\n'],
    ['json', '{"hosts": ["a", {"port": 1, "tags": ["x"]}], "none": []}'],
    ['toml', 'hosts = ["a", {port = 1, tags = ["x"]}]\nnone = []'],
  ] as const)('gives list items an index in %s', (format, text) => {
    expect(read(format, text)).toEqual({ 'hosts[0]': 'a', 'hosts[1].port': '1', 'hosts[1].tags[0]': 'x', none: '' });
  });

  it("follows TOML's tables", () => {
    const text = '[db.pool]\nsize = 1\n[[hosts]]\nname = "a"\n[[hosts]]\n[hosts.tls]\non = true\n';
    expect(read('toml', text)).toEqual({ 'db.pool.size': '1', 'hosts[0].name': 'a', 'hosts[1].tls.on': 'true' });
  });

  it('follows anchors and merge keys', () => {
    const text = 'a: &a {x: 1, deep: {p: 1}}\nb: &b {x: 2, y: &y 2}\nc:\n  deep: {q: *y}\n  <<: [*a, *b]\n"<<": text\n';
    const values = Object.entries(read('yaml', text)).filter(([key]) => !/^[ab]\./.test(key));
    expect(Object.fromEntries(values)).toEqual({ 'c.x': '1', 'c.y': '2', 'c.deep.q': '2', '<<': 'text' });
  });

  it('follows the escapes and continued lines of properties', () => {
    const text = '! note\na\\ b\\:c : \\u4e2d\\t\\\\n\nlist = x, \\\r\n    y\nspace  value \nbare\n';
    expect(read('properties', text)).toEqual({ 'a b:c': '中\t\\n', list: 'x, y', space: 'value ', bare: '' });
  });

  it('keeps the quotes of a value in properties, and says so', () => {
    const { values, warnings } = parseKeys('a="1"', { format: 'properties' });
    expect([values.get('a'), warnings[0].reason]).toEqual(['"1"', expect.stringContaining('quotes are part')]);
  });

  it('reads the forms of .env', () => {
    const text = `export A=1 # note\nB = two words \nC="x\\ny" # note\nD='$x\\n#'\nE="1\n2"\nF=\nG="say \\"hi\\""\nH=a=b`;
    const values = { A: '1', B: 'two words', C: 'x\ny', D: '$x\\n#', E: '1\n2', F: '', G: 'say "hi"', H: 'a=b' };
    expect(read('env', text)).toEqual(values);
  });

  it.each([
    ['yaml', '# 中文注释\na/b c😀: |-\n  值\n  2\n'],
    ['json', '{\n"a/b c😀": "值\\n2"\n}\n'],
    ['properties', '# 中文注释\na/b\\ c😀=值\\n\\\n  2\n'],
    ['toml', '# 中文注释\n"a/b c😀" = """\n值\n2"""\n'],
    ['env', '# 中文注释\na/b c😀="值\n2"\n'],
  ] as const)('reads any key, Chinese comments, a BOM and CRLF in %s (complaint 16)', (format, text) => {
    const saved = `\ufeff${text.replaceAll('\n', '\r\n')}`;
    for (const content of [text, saved, Buffer.from(saved)])
      expect(read(format, content)).toEqual({ 'a/b c😀': '值\n2' });
  });
});

describe('documents', () => {
  it('go to their Spring profiles', () => {
    const text = [
      'a: 1\n',
      'spring.config.activate.on-profile: prod, test\na: 2\nhosts: [x, y]\n',
      'spring:\n  profiles: prod\nhosts: [z]\n',
      '',
    ].join('---\n');
    expect(documents('yaml', text)).toEqual([
      [null, { a: '1' }],
      ['prod', { a: '2', 'hosts[0]': 'z' }],
      ['test', { a: '2', 'hosts[0]': 'x', 'hosts[1]': 'y' }],
    ]);
    expect(documents('properties', 'a=1\n#---\nspring.config.activate.on-profile=prod\na=2')).toEqual([
      [null, { a: '1' }],
      ['prod', { a: '2' }],
    ]);
    expect(() => read('yaml', text)).toThrow('line 3, column 1: A second document');
  });

  it.each(FORMATS)('are one without keys in an empty %s file', (format) => {
    expect(documents(format, '\n')).toEqual([[null, {}]]);
  });
});

describe('a bad file (complaint 17)', () => {
  it.each([
    ['yaml', 'a:\n  b: 1\na:\n  c: 2', 'line 3, column 1: Duplicate key "a": it is already set on line 1'],
    ['yaml', 'a.b: 1\na:\n  b: 2', 'line 3, column 3: Duplicate key "a.b"'],
    ['yaml', 'a:\n\tb: 1', 'line 2, column 1: Tabs are not allowed'],
    ['yaml', 'a: 1\nb: [x\nc: 2', 'line 3, column 1: Flow sequence'],
    ['yaml', 'a: 1\nb: !hunter2', 'line 2, column 12: A tag'],
    ['yaml', 'a: *hunter2', 'line 1, column 4: The alias has no anchor'],
    ['yaml', 'a: &a [*a]', 'line 1, column 8: The alias is within its own anchor'],
    ['yaml', 'a: {{ name }}', 'line 1, column 5: A key must be text'],
    ['yaml', 'a:\n\u00a0\u00a0b: 1', 'line 2, column 1: The key starts or ends with a no-break space'],
    ['properties', 'a\u00a0= 1', 'line 1, column 1: The key starts or ends with a no-break space'],
    ['toml', 'a =\u00a01', 'line 1, column 4: Unexpected character. Column 4 holds a no-break space'],
    ['yaml', 'a=1', 'line 1, column 1: Expected keys with values'],
    ['yaml', 'spring.config.activate.on-profile: "!prod"', 'line 1, column 1: spring.config.activate.on-profile must'],
    ['json', '{"a": {"b": 1},\n "a": {"c": 2}}', 'line 2, column 2: Duplicate key "a"'],
    ['json', '{"a": 1,\n}', 'line 2, column 1: Expected a key'],
    ['json', '{"a": 1\n"b": 2}', 'line 2, column 1: Comma expected'],
    ['json', '{"a": "\\ud800"}', 'line 1, column 2: An escape gives only half'],
    ['json', '[1]', 'line 1, column 1: Expected an object'],
    ['properties', 'a=1\n\na=1', 'line 3, column 1: Duplicate key "a"'],
    ['properties', 'a=C:\\users', 'line 1, column 5: Malformed \\uXXXX'],
    ['properties', 'a=1\n=======', 'line 2, column 1: The key is empty'],
    ['toml', 'a = 1\na = 2', 'line 2, column 1: Duplicate key'],
    ['toml', 'a = 1\nb = "x', 'line 2, column 7: Unterminated string'],
    ['env', 'A=1\nexport A=2', 'line 2, column 8: Duplicate key "A"'],
    ['env', 'A=1\nhunter2', 'line 2, column 1: Expected KEY=value'],
    ['env', 'A="hunter2\nB=2', 'line 1, column 3: The quote is never closed'],
    ['env', 'A=hunter2#3', 'line 1, column 10: Tools differ'],
    ['env', Buffer.from('A=1\nB=größe', 'latin1'), 'line 2, column 5: This is not UTF-8'],
    ['env', Buffer.from('A=1', 'utf16le'), 'line 1, column 2: This is not UTF-8'],
  ] as const)('is refused with file, line and cause: %s %j', (format, text, cause) => {
    expect(refusal(format, text)).toContain(`orders.${format}, ${cause}`);
    expect(refusal(format, text)).not.toContain('hunter2');
  });

  const deep = '['.repeat(5000) + ']'.repeat(5000);
  const lines = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const bomb = (use: (alias: string) => string) =>
    `a0: &a0 {x: 1}\n${lines(12, (index) => `a${index + 1}: &a${index + 1} ${use(`*a${index},`.repeat(9))}`)}`;

  it.each([
    ['size limit of 2 MiB', 'env', `A=${'值'.repeat(LIMITS.fileBytes / 2)}`],
    ['depth limit of 64', 'yaml', `a: ${deep}`],
    ['depth limit of 64', 'yaml', lines(66, (index) => `${' '.repeat(index)}a:`)],
    ['depth limit of 64', 'json', `{"a": ${deep}}`],
    ['depth limit of 64', 'toml', `a = ${deep}`],
    ['depth limit of 64', 'toml', `${'a.'.repeat(100)}a = 1`],
    ['alias expansion limit', 'yaml', bomb((aliases) => `[${aliases}]`)],
    ['alias expansion limit', 'yaml', bomb((aliases) => `{<<: [${aliases}]}`)],
    ['expand to more than the size limit', 'yaml', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(50)}]`],
    ['limit of 20000 keys', 'properties', lines(20_001, (index) => `k${index}=`)],
    ['limit of 1000 characters', 'properties', 'k'.repeat(1001)],
  ] as const)('is refused past the %s in %s', (limit, format, text) => {
    expect(refusal(format, text)).toContain(limit);
  });
});

describe.each(FORMATS)('export to %s, then import', (format) => {
  const again = (values: Map<string, string>) => {
    const [{ values: imported }] = parseConfig(Buffer.from(stringifyConfig(values, format)), { format }).documents;
    return [...imported].sort();
  };

  it('keeps a key that is also a parent, and a literal \\n (complaint 16)', () => {
    const values = new Map(Object.entries({ 'a.b': '1', 'a.b.c': '2', 'a.d[1]': 'gap', text: 'x\\ny\nz' }));
    expect(again(values)).toEqual([...values]);
  });

  it('gives the same keys and values, whatever they are', async () => {
    const marks = [
      ...' \t\n\r\\"\'`#=:-!&*|>%@$,{}[]./\0\x7f\x85\xa0\u2028\ufeff\ufffd😀值n',
      '---',
      '<<',
      '\\u0000',
      'export ',
    ];
    const character = fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom(...marks, 'a', 'NO', '01', 'null') },
      fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    );
    const pathPart = fc.constantFrom('a', '.a', '.b', '.', '[0]', '[1]', '[01]', '.0', '.__proto__', '.<<', 'toJSON');
    const key = fc.oneof(...[character, pathPart].map((unit) => fc.string({ unit, minLength: 1, maxLength: 5 })));
    const entries = fc.array(fc.tuple(key, fc.string({ unit: character })));
    await fc.assert(
      fc.property(entries, (pairs) => void expect(again(new Map(pairs))).toEqual([...new Map(pairs)].sort())),
      { numRuns: 500, seed: 1 },
    );
  });

  it('keeps a key of more parts than a file may nest', () => {
    const values = new Map([[`${'a.'.repeat(200)}a`, '1']]);
    expect(again(values)).toEqual([...values]);
  });
});

it('exports YAML as people write it', () => {
  const values = { 'db.pool.size': '10', 'db.url': 'pg://db', 'hosts[0]': 'a', 'hosts[1]': 'NO', text: 'x\ny\n' };
  expect(stringifyConfig(Object.entries(values), 'yaml')).toBe(
    'db:\n  pool:\n    size: 10\n  url: pg://db\nhosts:\n  - a\n  - "NO"\ntext: |\n  x\n  y\n',
  );
});
