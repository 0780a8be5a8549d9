import { hash } from 'node:crypto';
import { applicable, fieldMatcher } from '../../config/globs.ts';
import type { Config } from '../../config/schema.ts';
import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { diffComposites } from '../../diff/composite.ts';
import { changesOf, differingResources } from '../../diff/settled.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { canonicalJson, type Json, type JsonObject } from '../../manifests/json.ts';
import { kindOf, nameOf, namespaceOf, uidOf } from '../../manifests/kubernetes.ts';
import { ChangeMasker } from '../../secrets/changes.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Signature } from '../outcome.ts';

export interface CaseChanges {
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
}

export interface ChangeScope {
  readonly id: string;
  readonly rules: Config;
  readonly masker: () => Masker;
}

/** What differs between two settled states, masked, and without the fields that the rules ignore. */
export function changesBetween(
  before: Settlement | undefined,
  after: Settlement | undefined,
  scope: ChangeScope,
): CaseChanges {
  const pairs = differingResources(before?.live, after?.live, after?.deleted ?? new Map());
  const sides = new ChangeMasker(
    pairs.map((pair) => pair.before ?? null),
    pairs.map((pair) => pair.after ?? null),
    scope.masker(),
  );
  const options = { isSecret: sides.holdsSecret };
  const changes = pairs
    .flatMap((pair, index) =>
      changesOf({ ...pair, before: sides.base[index] ?? undefined, after: sides.head[index] ?? undefined }, options),
    )
    .map((change) =>
      change.action === 'update'
        ? { ...change, fields: unignored(change.fields, change.resource, change.kind, scope) }
        : change,
    )
    .filter(({ action, fields }) => action !== 'update' || fields.length > 0);
  const composite = before && after ? diffComposites(before.live.object, after.live.object, options) : [];
  return {
    changes: changes.map((change) => sides.resource(change)),
    composite: unignored(composite, '', kindOf(after?.live.object ?? {}), scope).map((field) => sides.field(field)),
  };
}

function unignored(
  fields: readonly FieldChange[],
  resource: string,
  kind: string,
  { id, rules }: ChangeScope,
): readonly FieldChange[] {
  const ignored = applicable(rules.ignore, id, resource, kind).map(({ field }) => fieldMatcher(field));
  return fields.filter(({ path }) => !ignored.some((matches) => matches(path)));
}

/** Signs changes that are masked already, so that a fingerprint tells nothing of a secret. */
export function signer({ id, rules }: ChangeScope, xr: JsonObject): (change: ResourceChange) => Signature {
  const ownWords = [uidOf(xr), nameOf(xr), namespaceOf(xr)].filter((word) => /^[\w.-]+$/.test(word));
  const ownWord = new RegExp(`(?<![a-zA-Z0-9])(${ownWords.join('|').replaceAll('.', '\\.')})(?![a-zA-Z0-9])`, 'g');
  return ({ resource, kind, action, destructive, fields }) => {
    // What a resource holds differs from XR to XR, and is beside the point when it is created or deleted.
    const content = action === 'update' || action === 'abandon' ? canonicalJson(fields as unknown as Json) : '';
    const sign = (text: string): string =>
      hash('sha256', JSON.stringify([resource, kind, action, destructive, text]), 'base64').slice(0, 20);
    const guarded = applicable(rules.policy?.protect, id, resource, kind).map(({ field }) => fieldMatcher(field));
    return {
      exact: sign(content),
      loose: sign(content.replaceAll(ownWord, '\0')),
      isProtected: action === 'update' && fields.some(({ path }) => guarded.some((matches) => matches(path))),
    };
  };
}
