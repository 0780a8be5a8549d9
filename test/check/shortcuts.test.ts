import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { Side } from '../../src/check/case/run/side.ts';
import { CaseWorld } from '../../src/check/case/run/world.ts';
import { RUN } from '../../src/engine/pipeline/trace.ts';
import { Recall } from '../../src/engine/settle/recall.ts';
import { EarlierRuns } from '../../src/functions/go-templating/earlier-runs.ts';
import { checkEdit, composing, onceReady } from '../support/check.ts';
import { autoReady, composition, emit, managed, observed, templateStep, xr } from '../support/manifests.ts';
import { kclStep } from '../support/runaways.ts';
import { kclDatabase } from '../support/sources.ts';

afterEach(() => vi.restoreAllMocks());

/** Every run does all its work: it shares nothing with another, and the base is always diagnosed. */
function turnShortcutsOff() {
  const around = (owner, method, change) => {
    const original = owner[method];
    vi.spyOn(owner, method).mockImplementation(function (...args) {
      return change.call(this, original.apply(this, args));
    });
  };
  around(CaseWorld.prototype, 'runtimeOf', (runtime) => ({ ...runtime, session: undefined }));
  around(Recall.prototype, 'applied', () => undefined);
  around(Recall.prototype, 'settled', () => undefined);
  for (const method of ['alone', 'after']) {
    around(Side.prototype, method, async function (evaluation) {
      await (await evaluation).diagnose();
      forgetWhatRan(this.settlements);
      return evaluation;
    });
  }
}

/** Only an inspection then tells which lines a step reached. */
function forgetWhatRan(settlements) {
  const trace = settlements.flatMap(({ passes }) => passes).flatMap(({ reconciliation }) => reconciliation.trace);
  for (const { [RUN]: run } of trace)
    run.asides = run.asides.filter(({ kind }) => kind !== 'route' && kind !== 'program');
}

const ofXr = (status) => `---\n${JSON.stringify({ apiVersion: 'example.org/v1', kind: 'XApp', status })}`;
const showing = (key, action) => managed(key, { value: `{{ ${action} }}` });

const PIECES = [
  managed('cache', {}, { metadata: { name: 'cache' } }),
  managed('cache', {}, { metadata: { name: 'other', namespace: 'elsewhere' } }),
  managed('cache', {}, { metadata: { generateName: 'cache-' } }),
  managed('twin'),
  `{{- range $xr.spec.zones }}\n${managed('zone-{{ . }}')}\n{{- end }}`,
  onceReady('db', managed('replica')),
  ofXr({ seen: '{{ len (.observed.resources | default dict) }}' }),
  showing('id', 'dig `resources` `db` `resource` `status` `atProvider` `id` `none` .observed'),
  showing('short', 'dig `resources` `db` .observed | kindOf'),
  showing('copy', '(getCompositeResource .).status.seen'),
  showing('keys', 'keys (.observed.resources | default dict) | sortAlpha | first'),
  showing('whole', '(getComposedResource . `db`).status | toJson | sha1sum'),
  showing('ready', '(getResourceCondition `Ready` .observed.composite).Status'),
  showing('table', 'index (dict `small` 1 `large` 2) $xr.spec.size'),
  showing('table', 'index (dict `small` 1 `large` 3) $xr.spec.size'),
  showing('tags', 'merge (dict `tier` `gold`) $xr.spec | len'),
  showing('random', 'randAlpha 4'),
  showing('typo', '$xr.spec.sise'),
  '{{- $_ := set $xr.spec "size" "large" }}',
  emit('inner', { apiVersion: 'example.org/v1', kind: 'XInner', spec: { size: '{{ $xr.spec.size }}' } }),
];

const program = (size) =>
  `_size = 1\nif option("params").oxr.spec.size == "huge":\n    _size = ${size}\n${kclDatabase('_size').replace('"db"', '"kcl"')}`;
const side = fc.record({ own: fc.shuffledSubarray(PIECES, { maxLength: 2 }), size: fc.constantFrom(2, 2, 3) });
const pipelineOf = (shared, { own, size }) =>
  composition([templateStep(managed('db'), ...shared, ...own), kclStep(program(size)), autoReady]);
const pieces = fc.shuffledSubarray(PIECES, { maxLength: 5 });
const inner = composing(managed('db'), onceReady('db', managed('user')));
const live = observed('db', {
  metadata: { labels: { 'crossplane.io/composite': 'a' } },
  status: { atProvider: { id: 7 } },
});

it('the work that a case leaves out changes no byte of its outcome', async () => {
  const statuses = new Set();
  let spared = 0;
  await fc.assert(
    fc.asyncProperty(pieces, side, side, fc.constantFrom(undefined, 'team'), async (both, was, now, namespace) => {
      const base = {
        'xrs.yaml': [
          xr({ size: 'small', zones: ['a'] }, { name: 'a', namespace }),
          xr({ size: 'large', zones: ['a', 'b'] }, { name: 'b', namespace }),
        ],
        'live.yaml': { ...live, metadata: { ...live.metadata, namespace } },
        'inner.yaml': {
          ...inner,
          metadata: { name: 'inner' },
          spec: { ...inner.spec, compositeTypeRef: { apiVersion: 'example.org/v1', kind: 'XInner' } },
        },
        'composition.yaml': pipelineOf(both, was),
      };
      const edit = { 'composition.yaml': pipelineOf(both, now) };
      const found = vi.spyOn(EarlierRuns.prototype, 'outputFor');
      const quick = await checkEdit(base, edit, { isSearched: false });
      spared += found.mock.results.filter(({ value }) => value).length;
      turnShortcutsOff();
      const slow = await checkEdit(base, edit, { isSearched: false });
      vi.restoreAllMocks();
      expect(JSON.stringify(quick, null, 1)).toBe(JSON.stringify(slow, null, 1));
      for (const { status } of quick.cases) statuses.add(status);
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 22), numRuns: Number(process.env.FUZZ_REQUESTS ?? 25), endOnFailure: true },
  );
  expect([...statuses]).toEqual(expect.arrayContaining(['changed', 'unchanged']));
  expect(spared).toBeGreaterThan(100);
});
