import { distance } from 'fastest-levenshtein';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { composedTypeOf } from '../../engine/composition.ts';
import { canonicalJson, type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupKindOf, groupOf, kindOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { kindDefinedBy } from '../../repository/packages/package-contents.ts';
import type { Revision } from '../../repository/revision.ts';
import { isInSnapshot } from '../../snapshots/open.ts';
import { formatLocation } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';

const CROSSPLANE_KINDS = [
  'Composition.apiextensions.crossplane.io',
  'CompositeResourceDefinition.apiextensions.crossplane.io',
  'EnvironmentConfig.apiextensions.crossplane.io',
];

/** Shorter words that differ in a letter are mostly siblings, as XEKS and XAKS are. */
const SHORTEST_MISTYPED = 6;
const SHORTEST_WITH_TWO_DROPPED = 8;

interface Type {
  readonly kind: string;
  readonly group: string;
}

/** With no `isSure`, what is written may well be another team's or vendor's type. */
interface Guess {
  readonly meant: Type;
  readonly isSure: boolean;
}

/** Documents that were meant as XRs, Compositions or XRDs, but that no case would use, because their type is mistyped. */
export function misspeltKinds(revision: Revision): Diagnostic[] {
  const { byRole } = revision.documents;
  const { xrKinds } = revision;
  const defined = [...new Set([...xrKinds, ...CROSSPLANE_KINDS])];
  const known = new Set([...defined, ...byRole.crd.map(({ object }) => kindDefinedBy(object))]);
  const types = defined.map(typeOf);
  const meantBy = new Map<string, Guess | null>();

  return [...byRole.required, ...byRole.ignored].flatMap((manifest) => {
    const { object } = manifest;
    const name = writtenName(object);
    if (name === '' || known.has(groupKindOf(object)) || isInSnapshot(manifest)) return [];
    const written = writtenType(object);
    const guess = remembered(meantBy, `${written.kind}.${written.group}`, () => {
      const found = guessAt(written, types) ?? guessAtUnused(written, revision);
      const isOwnType = known.has(`${written.kind}.${written.group}`);
      return found && (isOwnType || !isUsedByCompositions(written, revision)) ? found : null;
    });
    if (guess === null) return [];
    const { meant, isSure } = guess;
    const field = kindOf(object) === meant.kind ? 'apiVersion' : 'kind';
    const value = stringAt(object, field);
    const composition = revision.hasXrd(`${meant.kind}.${meant.group}`) ? undefined : compositionOf(meant, revision);
    const otherwise = composition
      ? `If the XR is right, correct the compositeTypeRef at ${formatLocation(locate(composition, ['spec', 'compositeTypeRef', field]))}.`
      : 'If it is another kind, add its CRD or XRD.';
    return {
      code: 'misspelt-kind',
      severity: isSure ? ('error' as const) : ('warning' as const),
      message:
        `"${name}" has ${value === '' ? `no ${field}` : `the ${field} ${value}`}, so it is not checked${isSure ? ', and a cluster refuses it' : ''}. ` +
        `Did you mean ${meant.kind} in ${meant.group}?`,
      fix: `Write "${field}: ${field === 'kind' ? meant.kind : `${meant.group}/VERSION`}". ${otherwise}`,
      ...locate(manifest, [field]),
    };
  });
}

function compositionOf({ kind, group }: Type, { documents }: Revision): Manifest | undefined {
  return documents.byRole.composition.find(
    ({ object }) => groupKindOf({ ...composedTypeOf(object) }) === `${kind}.${group}`,
  );
}

/** A short kind that is one letter off is suspect too, if only a Composition knows it, and there is no XR at all. */
function guessAtUnused({ kind, group }: Type, revision: Revision): Guess | undefined {
  if (revision.documents.byRole.xr.length > 0) return undefined;
  const meant = [...revision.xrKinds]
    .filter((groupKind) => !revision.hasXrd(groupKind))
    .map(typeOf)
    .find((type) => type.group === group && distance(type.kind, kind) === 1);
  return meant && { meant, isSure: false };
}

function typeOf(groupKind: string): Type {
  const [kind = '', ...group] = groupKind.split('.');
  return { kind, group: group.join('.') };
}

function fieldInAnyCase(object: JsonObject, name: string): string {
  return Object.keys(object).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name;
}

function writtenName(object: JsonObject): string {
  const metadata = objectAt(object, fieldInAnyCase(object, 'metadata'));
  return stringAt(metadata, 'name') || stringAt(metadata, 'generateName');
}

/** As it was meant, even if the field names have the wrong case, the version is left out or letters are full-width. */
function writtenType(object: JsonObject): Type {
  const field = (name: string): string => stringAt(object, fieldInAnyCase(object, name));
  const apiVersion = apiVersionOf(object) || field('apiVersion');
  const group = apiVersion === 'v1' ? 'core' : groupOf(apiVersion) || apiVersion;
  return { kind: (kindOf(object) || field('kind')).normalize('NFKC'), group: group.normalize('NFKC') };
}

function guessAt(written: Type, defined: readonly Type[]): Guess | undefined {
  const guesses = defined.flatMap((meant) =>
    written.group === meant.group ? guessAtKind(written.kind, meant) : guessAtGroup(written, meant),
  );
  return guesses.find(({ isSure }) => isSure) ?? guesses[0];
}

function guessAtKind(kind: string, meant: Type): Guess[] {
  if (kind === '' || isMistyped(kind, meant.kind)) return [{ meant, isSure: true }];
  // Claims are commonly named in these ways, and their XRD may be elsewhere.
  const stem = (word: string): string => word.replace(/^(X|Composite)(?=[A-Z])|Claim$/g, '').toLowerCase();
  return stem(kind) === stem(meant.kind) ? [{ meant, isSure: false }] : [];
}

function guessAtGroup({ kind, group }: Type, meant: Type): Guess[] {
  if (kind.toLowerCase() !== meant.kind.toLowerCase()) return [];
  const [was, wanted] = [group.split('.'), meant.group.split('.')];
  const differing =
    was.length === wanted.length ? wanted.flatMap((label, index) => (label === was[index] ? [] : index)) : undefined;
  const isTypo = differing?.every((index) => isMistyped(was[index] ?? '', wanted[index] ?? ''));
  if (group === '' || isTypo) return [{ meant, isSure: true }];
  // Many groups have a Cluster or a Bucket, but a kind such as XBucket is an XR's.
  const isXrName = /^X[A-Z]/.test(meant.kind);
  const isNear = differing
    ? differing.every((index) => index === wanted.length - 1 || isMistyped(was[index] ?? '', wanted[index] ?? ''))
    : hasOneMore(was, wanted) || hasOneMore(wanted, was);
  return (group === 'core' ? isXrName : isNear) ? [{ meant, isSure: isXrName }] : [];
}

/** Providers keep their namespaced kinds in groups that have an `m` more. */
function hasOneMore(longer: readonly string[], shorter: readonly string[]): boolean {
  return longer.some((label, index) => label !== 'm' && longer.toSpliced(index, 1).join() === shorter.join());
}

/** The wrong case, two letters swapped, a plural, or in a longer word one letter wrong or two left out. */
function isMistyped(written: string, wanted: string): boolean {
  const [left, right] = [written.toLowerCase(), wanted.toLowerCase()];
  if (left === right || left === `${right}s` || left === `${right}es`) return true;
  const withoutDigits = (word: string): string => word.replaceAll(/\d/g, '');
  if (withoutDigits(left) === withoutDigits(right)) return false;
  const letters = (word: string): string => [...word].sort().join('');
  const edits = distance(left, right);
  if (edits === 1) return right.length >= SHORTEST_MISTYPED;
  const dropsTwo = left.length === right.length - 2 && right.length >= SHORTEST_WITH_TWO_DROPPED;
  // Two letters less at either end make another word, as in XDatabase and XDatabaseHA.
  return (
    edits === 2 && (letters(left) === letters(right) || (dropsTwo && !right.includes(left) && left[0] === right[0]))
  );
}

/** A type that a Composition composes or asks for is a real one, which is defined elsewhere. */
function isUsedByCompositions({ kind, group }: Type, { documents }: Revision): boolean {
  if (kind === '' || group === '') return false;
  const literal = (word: string): string => word.replaceAll(/\W/g, String.raw`\$&`);
  const kindField = String.raw`kind\W+${literal(kind)}(?!\w)`;
  const groupField = String.raw`apiVersion\W+${literal(group)}/\w+`;
  const between = String.raw`(?:\\n|\W)+`;
  const mention = new RegExp(`${groupField}${between}${kindField}|${kindField}${between}${groupField}`);
  return documents.byRole.composition.some(({ object }) => mention.test(canonicalJson(object.spec ?? {})));
}
