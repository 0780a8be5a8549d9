import { distance } from 'fastest-levenshtein';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { definedKinds } from '../../engine/roles.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, groupOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { kindDefinedBy } from '../../repository/packages/package-contents.ts';
import type { Revision } from '../../repository/revision.ts';
import { remembered } from '../../support/remembered.ts';
import { isInSnapshot } from '../snapshot.ts';

const CROSSPLANE_KINDS = [
  'Composition.apiextensions.crossplane.io',
  'CompositeResourceDefinition.apiextensions.crossplane.io',
  'EnvironmentConfig.apiextensions.crossplane.io',
];

/** Shorter words that differ in a letter are mostly siblings, as XEKS and XAKS are. */
const SHORTEST_MISTYPED = 6;

interface Type {
  readonly kind: string;
  readonly group: string;
}

/** Documents that were meant as XRs, Compositions or XRDs, but that no case would use, because their type is mistyped. */
export function misspeltKinds(revision: Revision): Diagnostic[] {
  const { byRole } = revision.documents;
  const xrKinds = [...revision.composedKinds, ...byRole.xrd.flatMap(({ object }) => definedKinds(object))];
  const defined = [...new Set([...xrKinds, ...CROSSPLANE_KINDS])];
  const known = new Set([...defined, ...byRole.crd.map(({ object }) => kindDefinedBy(object))]);
  const meantBy = new Map<string, Type | null>();

  return [...byRole.required, ...byRole.ignored].flatMap((manifest) => {
    const { object } = manifest;
    if (nameOf(object) === '' || known.has(groupKindOf(object)) || isInSnapshot(manifest)) return [];
    const written = writtenType(object);
    const meant = remembered(meantBy, `${written.kind}.${written.group}`, () => {
      const near = defined.map(typeOf).find((candidate) => isNearMiss(written, candidate));
      return near && !isUsedByCompositions(written, near, revision) ? near : null;
    });
    if (meant === null) return [];
    const field = kindOf(object) === meant.kind ? 'apiVersion' : 'kind';
    const value = stringAt(object, field);
    return {
      code: 'misspelt-kind',
      severity: 'error' as const,
      message:
        `"${nameOf(object)}" has ${value === '' ? `no ${field}` : `the ${field} ${value}`}, so it is not checked, and a cluster refuses it. ` +
        `Did you mean ${meant.kind} in ${meant.group}?`,
      fix: `Write "${field}: ${field === 'kind' ? meant.kind : `${meant.group}/VERSION`}". If it is another kind, add its CRD or XRD.`,
      ...locate(manifest, [field]),
    };
  });
}

function typeOf(groupKind: string): Type {
  const [kind = '', ...group] = groupKind.split('.');
  return { kind, group: group.join('.') };
}

/** As it was meant, even if the field names have the wrong case, the version is left out or letters are full-width. */
function writtenType(object: JsonObject): Type {
  const field = (name: string): string =>
    stringAt(object, Object.keys(object).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name);
  const apiVersion = apiVersionOf(object) || field('apiVersion');
  const group = apiVersion === 'v1' ? 'core' : groupOf(apiVersion) || apiVersion;
  return { kind: (kindOf(object) || field('kind')).normalize('NFKC'), group: group.normalize('NFKC') };
}

function isNearMiss(written: Type, defined: Type): boolean {
  if (written.group === defined.group) return written.kind === '' || isMistyped(written.kind, defined.kind);
  if (written.kind.toLowerCase() !== defined.kind.toLowerCase()) return false;
  if (written.group === '') return true;
  const [was, wanted] = [written.group.split('.'), defined.group.split('.')];
  if (Math.abs(was.length - wanted.length) === 1) return hasOneMore(was, wanted) || hasOneMore(wanted, was);
  const differing = wanted.flatMap((label, index) => (label === was[index] ? [] : [index]));
  const [only = 0] = differing;
  if (was.length !== wanted.length || differing.length !== 1) return false;
  return only === wanted.length - 1 || isMistyped(was[only] ?? '', wanted[only] ?? '');
}

/** Providers keep their namespaced kinds in groups that have an `m` more. */
function hasOneMore(longer: readonly string[], shorter: readonly string[]): boolean {
  return longer.some((label, index) => label !== 'm' && longer.toSpliced(index, 1).join() === shorter.join());
}

/** The wrong case, two letters swapped, a plural, or in a longer word one letter wrong. */
function isMistyped(written: string, wanted: string): boolean {
  const [left, right] = [written.toLowerCase(), wanted.toLowerCase()];
  if (left === right || left === `${right}s` || left === `${right}es`) return true;
  const withoutDigits = (word: string): string => word.replaceAll(/\d/g, '');
  if (withoutDigits(left) === withoutDigits(right)) return false;
  const letters = (word: string): string => [...word].sort().join('');
  const edits = distance(left, right);
  return edits === 1 ? right.length >= SHORTEST_MISTYPED : edits === 2 && letters(left) === letters(right);
}

/** A type that a Composition composes or asks for is a real one, which is defined elsewhere. */
function isUsedByCompositions(written: Type, meant: Type, { documents }: Revision): boolean {
  const word = written.kind === meant.kind ? written.group : written.kind;
  if (word === '' || word === meant.group) return false;
  const mention = new RegExp(String.raw`(kind|apiVersion)\W+${word.replaceAll(/\W/g, String.raw`\$&`)}(?![\w.-])`);
  return documents.byRole.composition.some(({ object }) => mention.test(JSON.stringify(object.spec ?? {})));
}
