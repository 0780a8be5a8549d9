import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { secretsIn, secretsInBundle } from '../../src/secrets/find.ts';
import { Masker } from '../../src/secrets/masker.ts';
import { deepFreeze } from '../support/freeze.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const masked = (value) => new Masker(secretsIn(value)).json(deepFreeze(value));
const seeded = { seed: 6, numRuns: 300 };

describe('masking values', () => {
  it('hides every value of a Secret at any depth, and copies of 8 characters or more', () => {
    const secret = { kind: 'Secret', data: { long: base64('12345678') }, stringData: { short: '1234567' } };
    expect(masked({ items: [{ manifest: secret }], copies: ['a 12345678 b', 12345678, '1234567'] })).toEqual({
      items: [{ manifest: { kind: 'Secret', data: { long: '[secret]' }, stringData: { short: '[secret]' } } }],
      copies: ['a [secret] b', '[secret]', '1234567'],
    });
  });

  it("hides kubectl's copy of a Secret, without taking its name for a secret", () => {
    const metadata = (copy) => ({
      name: 'database',
      annotations: { 'kubectl.kubernetes.io/last-applied-configuration': copy },
    });
    const copy = JSON.stringify({ data: { pin: 'MTIz' }, kind: 'Secret', metadata: { name: 'database' } });
    expect(masked({ kind: 'Secret', metadata: metadata(copy) })).toEqual({
      kind: 'Secret',
      metadata: metadata('[secret]'),
    });
  });

  it("hides connection details, but not a manifest's field of that name", () => {
    const resource = { status: { connectionDetails: { port: '5432' }, host: 'db.internal', id: 'k7Hq2mZx' } };
    const connectionDetails = { host: base64('db.internal'), login: base64('k7Hq2mZx') };
    expect(masked({ composite: { resource, connectionDetails } })).toEqual({
      composite: {
        resource: { status: { ...resource.status, id: '[secret]' } },
        connectionDetails: { host: '[secret]', login: '[secret]' },
      },
    });
  });

  it('keeps every key', () => {
    const value = JSON.parse('{"x7Kq2mZ9-1": 1, "x7Kq2mZ9-2": 2, "__proto__": 3}');
    expect(JSON.stringify(new Masker(['x7Kq2mZ9-1', 'x7Kq2mZ9-2']).json(value))).toBe(
      '{"[secret]":1,"[secret] (2)":2,"__proto__":3}',
    );
  });

  it.each([
    ['overlapping secrets', ['abcdefgh', 'efghijkl'], '<abcdefghijkl>'],
    ['one line of a key', ['-- key --\nMIIBabcdefgh\n-- end --'], '<MIIBabcdefgh>'],
    ['a value from a credentials file', ['[default]\naws_secret_access_key = wJalrXUtnFEMI'], '<wJalrXUtnFEMI>'],
    ['a member of JSON', ['{"client":{"secret":"s3cr3t-value"}}'], '<s3cr3t-value>'],
    ['the password of a URL', ['postgres://app:s3cr3t-value@db'], '<s3cr3t-value>'],
    ["Go's JSON", ['a"b&c<d>e'], '<a\\"b\\u0026c\\u003cd\\u003ee>'],
    ["Go's list of bytes", ['abcdefgh'], '<97 98 99 100 101 102 103 104>'],
    ['a URL', ['p@ss word/1'], '<p%40ss+word%2F1>'],
  ])('recognises %s', (_, secrets, text) => {
    expect(new Masker(secrets).text(text)).toBe('<[secret]>');
  });

  it('finds a secret wherever it is in a text, plain or encoded with it', () => {
    const secrets = fc.string({ unit: 'grapheme', minLength: 9 });
    fc.assert(
      fc.property(fc.string(), secrets, fc.string(), (before, secret, after) => {
        const masker = new Masker([secret]);
        expect(masker.text(before + secret + after)).not.toContain(secret);
        const encoded = base64(before + secret + after);
        const left = masker.text(encoded).replaceAll('[secret]', '');
        expect(encoded.length - left.length).toBeGreaterThanOrEqual((Buffer.byteLength(secret) * 4) / 3 - 2);
      }),
      seeded,
    );
  });
});

describe('masking source text', () => {
  // « and » mark what must be hidden.
  const sources = {
    'block YAML': 'data:\n  a: «YQ==»\n\n  «# was b»\n  "b.c": "«Yg==»"\nkind: Secret\ntype: Opaque\n',
    'a block scalar':
      'kind: Secret\nstringData:\n  a: |-\n    «user: x»\n    «---»\n    «y»\n  b:\n    «z»\nmetadata:\n  name: n\n',
    CRLF: 'kind: Secret\r\ndata:\r\n  a: «YQ==»\r\ntype: Opaque\r\n',
    CR: 'kind: Secret\rdata:\r  a: «YQ==»\rtype: Opaque\r',
    'flow YAML': 'kind: Secret\nstringData: {a: «x:y», b: "«}»", c: «YQ==»}\ntype: Opaque',
    JSON: '{"data":{"a":"«YQ==»","b":"«x\\"y»"},"kind":"Secret","metadata":{"name":"n"}}',
    'a list with other kinds':
      'items:\n- data:\n    a: x\n  kind: ConfigMap\n- data:\n    a: «x»\n  kind: Secret\n- kind: ConfigMap\n  data:\n    a: x\n',
    'a stream with other kinds': 'kind: Secret\ndata:\n  a: «x»\n---\nspec:\n  data:\n    a: x\n',
    'lost indentation': 'kind: Secret\ndata:\na: «x»\n\tb: «y»\ntype: Opaque\n',
    'a lost colon': 'kind: Secret\ndata\n  «a x»\n',
    'an open quote': 'kind: Secret\nstringData:\n  a: "«x»\n  b: «y»\n',
    'an open brace': 'kind: Secret\ndata: {a: «x»,\n  b: «y»\n---\nkind: Other\n',
    'no kind': 'stringData:\n  a: «x»\n',
    'a Secret that is commented out': '# kind: Secret\n# data:\n«#   a: x»\nkind: XApp\n',
    'a template':
      't: |\n  kind: Secret\n  data:\n  {{- if .on }}\n    a: {{ .password | b64enc }}\n    b: {{ "«x»" | b64enc }}\n  {{- end }}\n    c: «y»\nnext: 1\n',
    'KCL that looks values up':
      'kind = "Secret"\ndata = {\n  a = _ocds["EKS"]?["key"].x or "«x»"\n  b = m.get("k") or ["«y»"][0]\n  c = k + "«a[»" + k + "«]»"\n}',
    'a template that looks values up':
      'kind: Secret\ndata:\n  a: {{ (index $.observed.resources "db" "x").y | default "«x»" }}\n  b: {{ dig "spec" "pass" "«y»" $xr }}\n  c: {{ get (dict "«k»" "«z»") "«k»" }}\n',
    KCL: 'secret = {\n  kind = "Secret"\n  stringData = {\n    a = "«x»"\n    b = oxr.spec.password\n  }\n  type = "Opaque"\n}',
  };

  it.each(Object.entries(sources))('finds the values in %s', (_, marked) => {
    expect(new Masker([]).source(marked.replaceAll(/[«»]/g, ''))).toBe(marked.replaceAll(/«.*?»/g, '[secret]'));
  });

  it('keeps the number of lines of any text', () => {
    const pieces = fc.constantFrom(
      'kind: Secret',
      'data:',
      'stringData',
      '\n',
      '\n  ',
      '{',
      '}',
      '"',
      'a: ',
      '- ',
      '---',
      '{{',
      'abcd',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 40, size: 'max' }), (parts) => {
        const text = parts.join('');
        expect(new Masker(['abcd\n  abcd']).source(text).split('\n')).toHaveLength(text.split('\n').length);
      }),
      seeded,
    );
  });

  it('finds secrets behind an alias, in a template and in a file that does not parse', () => {
    const bundle = new Map([
      ['alias.yaml', 'apiVersion: v1\nkind: Secret\nx: &x from-an-anchor\nstringData: {a: *x}'],
      [
        'template.yaml',
        'apiVersion: v1\nkind: X\nt: "kind: Secret\\nstringData:\\n  a: in-a-template\\n  b: {{ index . \\"password\\" }}"',
      ],
      ['main.k', 'secret = {"kind": "Secret", "stringData": {"a": password}}'],
      ['broken.yaml', `kind: Secret\ndata:\n\ta: ${base64('after-a-tab')}`],
    ]);
    const text = 'from-an-anchor in-a-template after-a-tab password';
    expect(new Masker(secretsInBundle(bundle)).text(text)).toBe('[secret] [secret] [secret] password');
  });
});
