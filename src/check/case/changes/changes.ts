import { CONFIG_FILE } from '../../../config/config.ts';
import { applicable, fieldMatcher } from '../../../config/globs.ts';
import type { FieldChange, ResourceChange } from '../../../diff/change.ts';
import { diffComposites } from '../../../diff/composite.ts';
import { diffConnectionDetails } from '../../../diff/connection-details.ts';
import { renamedUsages } from '../../../diff/renamed-usages.ts';
import { changesOf, differingBetween, type ResourcePair } from '../../../diff/settled.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { Keyed } from '../../../functions/protocol.ts';
import type { JsonObject } from '../../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../../manifests/kubernetes.ts';
import { maskChange, withStandIns } from '../../../secrets/changes.ts';
import { listed } from '../../../support/text.ts';
import { withTakeovers } from '../../adoption/within-xr.ts';
import type { SignedChange } from '../../outcome.ts';
import { changesField } from './protection.ts';
import type { ChangeScope } from './scope.ts';
import { signer } from './signatures.ts';
import { targetOf } from './targets.ts';

export interface CaseChanges {
  readonly resources: readonly SignedChange[];
  /** The change to the XR itself, whose key is empty. */
  readonly composite?: SignedChange | undefined;
}

export const NO_CHANGES: CaseChanges = { resources: [] };

/** What differs between two settled states. The rules are applied to real paths and values, and masking comes last. */
export function changesBetween(
  before: Settlement | undefined,
  after: Settlement | undefined,
  scope: ChangeScope,
): CaseChanges {
  const pairs = differingBetween(before, after);
  const sides = withStandIns(
    pairs.map((pair) => pair.before ?? null),
    pairs.map((pair) => pair.after ?? null),
    scope.masker(),
  );
  const xr = (after ?? before)?.live.object ?? {};
  const sign = signer(xr);

  const present = (change: ResourceChange, real: RealSides): SignedChange[] => {
    const guarded = change.action === 'update' ? protectedFieldsIn(change, real, scope) : [];
    const isProtected = guarded.length > 0;
    // An update that is held for approval shows all its fields, ignored ones too.
    const fields =
      change.action === 'update' && !isProtected && !change.destructive ? unignored(change, scope) : change.fields;
    if (change.action === 'update' && fields.length === 0) return [];
    const masked = maskChange(
      { ...change, fields, ...(isProtected && { reason: protectionOf(change, guarded) }) },
      scope.masker(),
    );
    const atStake = targetOf(change, real);
    const target = atStake && scope.masker().json(atStake);
    return [{ change: masked, signature: { ...sign(masked, target), isProtected } }];
  };

  const usages = renamedUsages(pairs);
  const resources = pairs.flatMap((pair, index) => {
    const hidden = { ...pair, before: sides.base[index] ?? undefined, after: sides.head[index] ?? undefined };
    const fields = (): FieldChange[] => changesOf(pair).flatMap((change) => change.fields);
    return changesOf(hidden).flatMap((change) => present({ ...change, ...usages.get(pair.key) }, { ...pair, fields }));
  });
  if (before === undefined || after === undefined) return { resources };

  const [was, now] = [before.live.object, after.live.object];
  const details = diffConnectionDetails(publishedBy(before), publishedBy(after));
  const ofXr = withStandIns(was, now, scope.masker());
  const [composite] = present(updateOfXr(xr, [...diffComposites(ofXr.base, ofXr.head), ...details]), {
    before: was,
    after: now,
    fields: () => [...diffComposites(was, now), ...details],
  });
  return { resources: withTakeovers(resources, before, after, scope), composite };
}

/** One object as it really is. Its `fields` are those that differ, within text that holds secrets too. */
interface RealSides extends Pick<ResourcePair, 'before' | 'after'> {
  fields(): FieldChange[];
}

/** Only a legacy XR publishes connection details. With no XRD to tell, it is taken to. */
export function publishedBy({ given, live }: Settlement): Keyed<string> | undefined {
  return given.definition?.layout === 'modern' ? undefined : live.connectionDetails;
}

function updateOfXr(xr: JsonObject, fields: readonly FieldChange[]): ResourceChange {
  return { resource: '', apiVersion: apiVersionOf(xr), kind: kindOf(xr), action: 'update', destructive: false, fields };
}

const protectionOf = ({ reason }: ResourceChange, guarded: readonly string[]): string =>
  [reason ?? [], `${CONFIG_FILE} protects ${listed(guarded)}.`].flat().join('\n');

function protectedFieldsIn({ resource, kind }: ResourceChange, real: RealSides, scope: ChangeScope): string[] {
  const guarded = applicable(scope.rules.policy?.protect, scope.caseNames, resource, kind);
  if (guarded.length === 0) return [];
  const update = { before: real.before ?? {}, after: real.after ?? {}, fields: real.fields() };
  return [...new Set(guarded.map(({ field }) => field))].filter((field) => changesField(field, update));
}

export function unignored(
  { resource, kind, fields }: Pick<ResourceChange, 'resource' | 'kind' | 'fields'>,
  { caseNames, rules }: ChangeScope,
): FieldChange[] {
  const ignored = applicable(rules.ignore, caseNames, resource, kind).map(({ field }) => fieldMatcher(field));
  return fields.filter(({ path }) => !ignored.some((matches) => matches(path)));
}
