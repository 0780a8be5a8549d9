import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { checkEdit, codesOf, composing, onceReady } from '../support/check.ts';
import { autoReady, composition, emit, managed, templateStep, xr } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';
import { patchedFiles } from './generated-patches.ts';
import { database, kclStep, patchStep } from './support.ts';

const shortcuts = vi.hoisted(() => ({ areOn: true, skipped: 0 }));

vi.mock('../../src/diagnostics/shortcut.ts', async (original) => {
  const { stepsWhere, stepsMissing, absentIn } = await original();
  return {
    absentIn,
    stepsMissing: (trace, isWanted) => (shortcuts.areOn ? stepsMissing(trace, isWanted) : trace),
    stepsWhere(trace, ...tests) {
      const steps = shortcuts.areOn ? stepsWhere(trace, ...tests) : trace;
      shortcuts.skipped += trace.length - steps.length;
      return steps;
    },
  };
});

// With no reconcile recalled, no two runs share an inspection or a probe.
vi.mock('../../src/engine/settle/recall.ts', async (original) => {
  const { Recall } = await original();
  return {
    Recall: class extends Recall {
      settled(input) {
        return shortcuts.areOn ? super.settled(input) : undefined;
      }
    },
  };
});

const ofXr = (content) => `---\n${JSON.stringify({ apiVersion: 'example.org/v1', kind: 'XApp', ...content })}`;
const templatePieces = [
  managed('database', { size: '{{ $xr.spec.size }}' }),
  managed('cache'),
  managed('disk', { size: '{{ printf `%s` 1 }}', bytes: '{{ mulf 1000 1000 }}' }),
  managed('token', { value: '{{ randAlpha 8 }}' }),
  managed('stamp', { value: '{{ now | unixEpoch }}' }),
  managed('age', { value: '{{ ago 5 }}' }),
  '# {{ uuidv4 }}',
  '{{ $found := getComposedResource . $xr.spec.key }}',
  '{{ $found := index (.desired.resources | default dict) $xr.spec.key }}',
  '{{ $found := dig "resources" "databsae" "" .observed }}',
  '{{ $port := (getComposedResource . "database").status.atProvider.port }}',
  '{{ range .observed.resources }}{{ $host := hasKey .resource.status.atProvider "host" }}{{ end }}',
  ofXr({ status: { size: 1 } }),
  ofXr({ spec: { size: 1 } }),
  ofXr({ metadata: { labels: { team: 'shop' } } }),
  onceReady('database', emit('replica')),
];

const kclResource = (key, value) =>
  `{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "${key}", spec.forProvider.value = ${value}}`;
const kclPieces = [
  kclResource('database', '_params.oxr.spec.size'),
  kclResource('database', '0'),
  kclResource('token', 'crypto.uuid()'),
  kclResource('stamp', 'datetime.now()'),
  kclResource('reader', '_params.ocds[_params.oxr.spec.key]?.Resource?.kind or ""'),
  kclResource('tester', '"databsae" in _params.dcds or "databsae" in _params.ocds'),
  kclResource('user', '_params.ocds?.database?.Resource?.status?.atProvider?.port or 1'),
  '{apiVersion = "example.org/v1", kind = "XApp", status.size = 1}',
  '{apiVersion = "example.org/v1", kind = "XApp", spec.size = 1}',
];
const kclOf = (pieces, target) =>
  kclStep(`import crypto\nimport datetime\n_params = option("params")\nitems = [\n${pieces.join('\n')}\n]`, { target });

const patches = patchStep([
  { name: 'bucket', base: { ...database, spec: { tags: { a: 'b' } } }, patches: [{ fromFieldPath: 'spec.tags' }] },
]);

const steps = fc.oneof(
  fc.subarray(templatePieces, { maxLength: 5 }).map((pieces) => [templateStep(managed('database'), ...pieces)]),
  fc
    .tuple(fc.subarray(kclPieces, { minLength: 1, maxLength: 4 }), fc.constantFrom('Default', 'Resources', 'XR'))
    .map(([pieces, target]) => [kclOf(pieces, target)]),
);
const specs = fc.record({
  size: fc.nat(2),
  key: fc.constantFrom('database', 'databsae', 'other'),
  tags: fc.constant({ c: 'd' }),
});

describe('the shortcuts of the rules', () => {
  it('change no report', { timeout: 300_000 }, async () => {
    const found = new Set();
    await fc.assert(
      fc.asyncProperty(steps, fc.subarray([patches, autoReady]), specs, async (first, later, spec) => {
        const reportWith = async (areOn) => {
          shortcuts.areOn = areOn;
          const base = { 'xr.yaml': xr(spec), 'composition.yaml': composing(managed('database')) };
          const { outcomes: _, ...report } = await checkEdit(base, {
            'composition.yaml': composition([...first, ...later]),
          });
          return report;
        };
        const report = await reportWith(true);
        expect(report).toEqual(await reportWith(false));
        for (const code of codesOf(report.only)) found.add(code);
      }),
      { seed: 14, numRuns: 120 },
    );
    expect(shortcuts.skipped).toBeGreaterThan(0);
    expect([...found]).toEqual(
      expect.arrayContaining([
        'absent-observed-path',
        'deleted-when-unready',
        'duplicate-key',
        'patch-discards',
        'unknown-resource-name',
        'unstable-value',
        'xr-field-ignored',
      ]),
    );
  });

  it('change no render of patches', async () => {
    const found = new Set();
    shortcuts.skipped = 0;
    await fc.assert(
      fc.asyncProperty(patchedFiles, async (files) => {
        const diagnosticsWith = async (areOn) => {
          shortcuts.areOn = areOn;
          return (await renderFiles(files)).diagnostics;
        };
        const diagnostics = await diagnosticsWith(true);
        expect(JSON.stringify(diagnostics)).toBe(JSON.stringify(await diagnosticsWith(false)));
        for (const { code } of diagnostics) found.add(code);
      }),
      { seed: 22, numRuns: 300 },
    );
    expect(shortcuts.skipped).toBeGreaterThan(0);
    expect([...found]).toEqual(
      expect.arrayContaining(['dotted-key', 'duplicate-key', 'patch-discards', 'xr-field-ignored']),
    );
  });
});
