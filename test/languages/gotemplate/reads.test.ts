import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileTemplate } from '../../../src/functions/go-templating/template-functions.ts';
import { Reads } from '../../../src/languages/gotemplate/runtime/reads.ts';
import { WatchedMap } from '../../../src/languages/gotemplate/runtime/watched-map.ts';

const ACTIONS = [
  '$x.a',
  '$x.a | kindOf',
  'hasKey $x "b"',
  'dig "a" "b" "none" $x',
  'len $x',
  'if $x.b }}yes{{ end',
  'range $key, $_ := $x }}{{ $key }}{{ end',
  'range $x.c }}{{ kindOf . }}{{ end',
  'range $x.c }}{{ .a }}{{ end',
  'keys $x | sortAlpha',
  'toJson $x.b',
  'toYaml $x.a',
  'deepEqual $x.a $x.b',
  'pick $x "a" | toJson',
  'omit $x "a" | len',
  'merge (dict) $x | len',
  '$_ := set $x "a" 1',
  '$_ := set $x "b" $x.a',
  '$_ := unset $x "c"',
  '$x = getCompositeResource $',
  '$x = deepCopy $x',
  '$x = $x.a',
  '(getCompositeResource $).b | toJson',
  '(getResourceCondition "Ready" $x).Status',
];

const { record } = fc.letrec((tie) => ({
  record: fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), tie('value'), { noNullPrototype: true, minKeys: 1 }),
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(0, 1, 'x', null),
    tie('record'),
    tie('record'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
}));
const edits = fc.array(
  fc.tuple(
    fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(undefined, 2, {}, []),
  ),
  { minLength: 1, maxLength: 2 },
);

function edited(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  if (Array.isArray(value)) return value.map((item) => edited(item, [key, ...rest], replacement));
  const entries = Object.entries({
    ...(typeof value === 'object' && value),
    [key]: edited(value?.[key], rest, replacement),
  });
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

function rendered(template, data, reads?) {
  const absent = [];
  try {
    return [
      template.render(new WatchedMap(data, [], (path) => absent.push(path), reads), { seed: '', now: 0 }),
      absent,
    ];
  } catch {
    return undefined;
  }
}

it('data that is alike in all that a template has read gives the same output', () => {
  let alike = 0;
  const dataOf = (resource) => ({ observed: { composite: { resource } } });
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...ACTIONS), { minLength: 1, maxLength: 3 }),
      record,
      edits,
      (actions, first, changes) => {
        const text = ['$x := .observed.composite.resource', ...actions].map((action) => `{{ ${action} }}`).join(' ');
        const template = compileTemplate(text, undefined, []);
        const [given, other] = [first, changes.reduce((value, change) => edited(value, ...change), first)].map(dataOf);
        const reads = new Reads();
        const output = rendered(template, given, reads);
        if (output === undefined || !reads.areAlike(given, other)) return;
        alike++;
        expect(rendered(template, other)).toEqual(output);
      },
    ),
    { seed: Number(process.env.FUZZ_SEED ?? 22), numRuns: Number(process.env.FUZZ_REQUESTS ?? 3000) },
  );
  expect(alike).toBeGreaterThan(300);
});
