import fc from 'fast-check';
import { patchStep } from '../diagnostics/support.ts';
import { databaseCrd } from './check.ts';
import { autoReady, composition, managed, templateStep, xr } from './manifests.ts';
import { kclStep } from './runaways.ts';
import { folderComposition } from './sources.ts';

/*
 * Small repositories whose XRs all set the same fields, but whose values lead to different branches, files, mistakes and
 * verdicts. Whatever one case lends to another shows on these.
 */

const TIERS = ['gold', 'silver', 'tin'];

const template = (tier, flaw) => [
  managed('db', { size: '{{ $xr.spec.size }}' }),
  `{{- if eq $xr.spec.tier "${tier}" }}`,
  {
    none: managed('replica'),
    lost: '',
    random: managed('replica', { engine: '{{ randAlpha 5 }}' }),
    typo: managed('replica', { engine: '{{ (index (.observed.resources | default dict) `dbb`) | toJson }}' }),
    refused: managed('replica', { size: 7 }),
    twice: [managed('replica', { engine: 'a' }), managed('replica', { engine: 'b' })].join('\n'),
    fatal: '{{ fail "no such tier" }}',
  }[flaw],
  '{{- end }}',
];

const KCL = `import file
_xr = option("params").oxr
_db = {apiVersion = "db.example.org/v1", kind = "Database", metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "db"}}
items = [_db | {spec.forProvider.engine = file.read("engines/" + _xr.spec.tier + ".k")}]`;

const patches = (field) => [
  {
    name: 'db',
    base: { apiVersion: 'db.example.org/v1', kind: 'Database', spec: { forProvider: { tags: { team: 'a' } } } },
    patches: [{ type: 'FromCompositeFieldPath', fromFieldPath: `spec.${field}`, toFieldPath: 'spec.forProvider.tags' }],
  },
];

const unknownStep = { step: 'unknown', functionRef: { name: 'function-unknown' } };

function apisOf({ tier, flaw, engines, field, isUnchecked }) {
  const folder = folderComposition('/code').spec.pipeline;
  return {
    'apis/inline.yaml': composition([templateStep(...template(tier, flaw)), autoReady], { kind: 'XInline' }),
    'apis/folder.yaml': composition([...folder, autoReady], { kind: 'XFolder' }),
    'apis/code/all.tmpl': templateStep(...template(tier, flaw)).input.inline.template,
    'apis/kcl.yaml': composition([kclStep(KCL), isUnchecked ? unknownStep : autoReady], { kind: 'XKcl' }),
    ...Object.fromEntries(TIERS.map((name, index) => [`engines/${name}.k`, engines[index]])),
    'apis/patch.yaml': composition([patchStep(patches(field))], { kind: 'XPatch' }),
    'apis/crd.yaml': databaseCrd({
      size: { type: 'string' },
      engine: { type: 'string' },
      tags: { type: 'object', additionalProperties: { type: 'string' } },
    }),
  };
}

const side = fc.record({
  flaw: fc.constantFrom('none', 'lost', 'random', 'typo', 'refused', 'twice', 'fatal'),
  engines: fc.array(fc.constantFrom('mysql', 'maria'), { minLength: 3, maxLength: 3 }),
  field: fc.constantFrom('tags', 'labels'),
});

const member = fc.record({
  kind: fc.constantFrom('XInline', 'XFolder', 'XKcl', 'XPatch'),
  spec: fc.record(
    {
      tier: fc.constantFrom(...TIERS),
      size: fc.constantFrom('small', 'large'),
      tags: fc.constantFrom({ team: 'b' }, { cost: 'c' }),
    },
    { noNullPrototype: true },
  ),
});

/** The definitions on both sides of a change, and XRs that have no name yet. */
export const fleets = fc
  .record({
    tier: fc.constantFrom(...TIERS),
    isUnchecked: fc.boolean(),
    base: side,
    head: side,
    members: fc.array(member, { minLength: 10, maxLength: 14 }),
  })
  .map(({ base, head, members, ...both }) => ({
    base: apisOf({ ...base, ...both }),
    head: apisOf({ ...head, ...both }),
    members,
  }));

export const xrOf = ({ kind, spec }, name) => xr(spec, { name }, kind);
