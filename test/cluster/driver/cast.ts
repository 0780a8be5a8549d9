import { parse, parseAllDocuments } from 'yaml';
import { groupKindOf, groupOf, identityOf, isMap, keyOf, uniqueBy } from './objects.ts';

const ROLES = {
  'CustomResourceDefinition.apiextensions.k8s.io': 'crds',
  'CompositeResourceDefinition.apiextensions.crossplane.io': 'xrds',
  'Composition.apiextensions.crossplane.io': 'compositions',
  'CompositionRevision.apiextensions.crossplane.io': 'revisions',
  'ManagedResourceActivationPolicy.apiextensions.crossplane.io': 'activations',
  'Function.pkg.crossplane.io': 'functions',
  'Operation.ops.crossplane.io': 'operations',
  'CronOperation.ops.crossplane.io': 'operations',
  'WatchOperation.ops.crossplane.io': 'operations',
};
const CONFIG = 'crosscheck.yaml';

/** A pair's documents, sorted by the part that they play. `both` has those of either side, the head's winning. */
export function castOf(pair) {
  const [base, head] = [pair.base ?? {}, pair.head].map(documentsIn);
  const both = uniqueBy([...base, ...head], identityOf);
  const xrTypes = [...base, ...head].flatMap(xrTypesOf);
  const xrKinds = new Set(xrTypes.map(groupKindOf));
  const isXr = (object) => xrKinds.has(groupKindOf(object));
  const roleOf = (document) =>
    keyOf(document) ? 'observed' : (ROLES[groupKindOf(document)] ?? (isXr(document) ? 'xrs' : 'others'));
  const sorted = (documents) =>
    Object.fromEntries(
      [...Object.values(ROLES), 'observed', 'xrs', 'others'].map((role) => [
        role,
        documents.filter((document) => roleOf(document) === role),
      ]),
    );
  const composers = [...base, ...head].filter((document) => pipelineOf(document).length > 0);
  return {
    base: sorted(base),
    head: sorted(head),
    both: sorted(both),
    xrTypes,
    /** Claims included. */
    isXr,
    isClaim: ({ kind }) =>
      sorted(base)
        .xrds.concat(sorted(head).xrds)
        .some(({ spec }) => spec.claimNames?.kind === kind),
    steps: composers.flatMap(pipelineOf),
    composedTypes: [...composers.flatMap(pipelineOf).map(({ input }) => input), ...[...base, ...head].flatMap(basesOf)]
      .flatMap(typesBelow)
      .concat(sorted(both).observed)
      .map(({ apiVersion, kind }) => ({ apiVersion, kind }))
      .filter((type) => !groupOf(type).endsWith('.fn.crossplane.io')),
    mocks: parse(pair.head[CONFIG] ?? '')?.mocks ?? [],
  };
}

export const pipelineOf = ({ spec }) => (spec?.operationTemplate?.spec ?? spec)?.pipeline ?? [];

/** What a Composition in Resources mode composes. */
const basesOf = ({ kind, spec }) => (kind === 'Composition' ? (spec?.resources ?? []).map(({ base }) => base) : []);

function documentsIn(files) {
  return Object.entries(files)
    .filter(([path]) => /\.(ya?ml|json)$/.test(path))
    .flatMap(([path, text]) =>
      parseAllDocuments(text, { version: '1.1' }).map((document) => {
        if (document.errors.length > 0) throw new Error(`${path}: ${document.errors[0].message}`);
        return document.toJS();
      }),
    )
    .filter((document) => document?.apiVersion && document.kind && document.metadata?.name);
}

function xrTypesOf({ kind, spec }) {
  if (kind === 'Composition') return spec?.compositeTypeRef ?? [];
  if (kind !== 'CompositeResourceDefinition') return [];
  const apiVersion = `${spec.group}/${spec.versions[0]?.name}`;
  return [spec.names, spec.claimNames ?? []].flat().map((names) => ({ apiVersion, kind: names.kind }));
}

const TYPE_IN_TEXT = /apiVersion"?\s*[:=]\s*["']?([\w./-]+)["']?,?\s+"?kind"?\s*[:=]\s*["']?(\w+)/g;

/** The types that a step's input names, as objects or in a template's text. */
function typesBelow(value) {
  if (typeof value === 'string')
    return [...value.matchAll(TYPE_IN_TEXT)].map(([, apiVersion, kind]) => ({ apiVersion, kind }));
  if (typeof value !== 'object' || value === null) return [];
  const isTyped = isMap(value) && typeof value.apiVersion === 'string' && typeof value.kind === 'string';
  return [...(isTyped ? [value] : []), ...Object.values(value).flatMap(typesBelow)];
}
