import type { Schema } from '../apiserver/schema.ts';
import { associated, goesByOrder, isRenamed } from '../engine/settle/legacy-mode.ts';
import type { LiveComposite, LiveResource } from '../engine/settle/live.ts';
import type { Settlement } from '../engine/settle/settle.ts';
import { compareBytewise, type JsonObject, jsonEqual, own } from '../manifests/json.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import { Attachment } from '../support/attachment.ts';
import type { ResourceChange } from './change.ts';
import { type ProviderOutcome, providerOutcomeOf, withOutcome } from './consequences.ts';
import { type Fate, fateOf } from './deletion.ts';
import { creation, deletion, transition } from './resources.ts';
import { onlyOrdersDeletion } from './stakes.ts';

/** The resource under one key, in two states of a cluster. */
export interface ResourcePair {
  readonly key: string;
  readonly before: JsonObject | undefined;
  readonly after: JsonObject | undefined;
  readonly schema: Schema | undefined;
  /** Set when `before` was deleted on the way, whether or not the key came back. */
  readonly fate: Fate | undefined;
  /** Why `before` may not exist. */
  readonly doubt?: string | undefined;
  /** Why `mode: Resources` leaves `before` running, with nothing to update or delete it. */
  readonly leftBehind?: string | undefined;
  readonly outcome?: ProviderOutcome | undefined;
}

const WAS_REFUSED = 'It is refused as the base writes it, so this happens only if it was created before that.';
const IS_STRAY = 'It is observed, though the base does not compose it either. If it is gone, remove its manifest.';

const lastCompared = new Attachment<Settlement, { readonly base: Settlement; readonly pairs: ResourcePair[] }>();

/** Both the rules and the report compare two settlements, so the last answer is kept. */
export function differingBetween(base: Settlement | undefined, head: Settlement | undefined): ResourcePair[] {
  const known = head && lastCompared.get(head);
  if (known && known.base === base) return known.pairs;
  const pairs = differingResources(base?.live, head?.live, head?.deleted ?? new Map());
  if (base && head) lastCompared.set(head, { base, pairs });
  return pairs;
}

/** Every key, through nested XRs, whose resource is not the same. `deleted` has what the passes between deleted. */
function differingResources(
  earlier: LiveComposite | undefined,
  head: LiveComposite | undefined,
  deleted: ReadonlyMap<object, LiveResource>,
  prefix = '',
): ResourcePair[] {
  const next = head?.lastPass.input.composition;
  const base = earlier && next?.legacy ? associated(earlier, next) : earlier;
  const isByOrder = earlier !== undefined && next !== undefined && goesByOrder(earlier, next);
  const keys = new Set([...(base?.resources.keys() ?? []), ...(head?.resources.keys() ?? [])]);
  const differing = [...keys].sort(compareBytewise).flatMap((name): ResourcePair[] => {
    const [was, now] = [base?.resources.get(name), head?.resources.get(name)];
    if (was === now) return [];
    const key = prefix + name;
    const [before, after] = [was?.stored.object, now?.stored.object];
    const last = was && was.incarnation !== now?.incarnation ? (deleted.get(was.incarnation) ?? was) : undefined;
    const fate = was && last && worstFate([was, last]);
    // The key first gets another kind, which abandons its resource. Only the new one is deleted.
    if (was && last && groupKindOf(was.desired) !== groupKindOf(last.desired)) {
      const between = last.stored.object;
      return [
        { key, before, after: between, schema: last.schema, fate: undefined },
        { key, before: between, after, schema: now?.schema, fate: worstFate([last]) },
      ];
    }
    const doubt = fate === 'deleted' && base && isStray(base, name) ? IS_STRAY : undefined;
    const leftBehind = next?.legacy && before ? whyLeftBehind(before, after, isByOrder) : undefined;
    const outcome = was && now && base && head && !fate ? providerOutcomeOf(was, now, [base, head]) : undefined;
    const itself =
      fate === undefined && (jsonEqual(before, after) || isSameWithDefaults(was, now))
        ? []
        : [{ key, before, after, schema: now?.schema, fate, leftBehind, doubt, outcome }];
    // The resources of an abandoned XR keep running with it.
    const isAbandoned =
      leftBehind || (fate === undefined && before && after && groupKindOf(before) !== groupKindOf(after));
    return [...itself, ...differingResources(isAbandoned ? undefined : was?.nested, now?.nested, deleted, `${key}/`)];
  });
  return [...differing, ...(base ? droppedRefusals(base, head, prefix) : [])];
}

function isStray({ resources, lastPass: { reconciliation } }: LiveComposite, key: string): boolean {
  const { observed, result } = reconciliation;
  return !!resources.get(key)?.seed && !!observed && !!result && !Object.hasOwn(result.resources, key);
}

function whyLeftBehind(before: JsonObject, after: JsonObject | undefined, isByOrder: boolean): string | undefined {
  const effect = 'The old object keeps running, and nothing updates it any more.';
  if (after) return isRenamed(before, after) ? `A patch gives it another name. ${effect}` : undefined;
  return isByOrder ? `Unnamed templates go by their order, and there are now fewer. ${effect}` : undefined;
}

/** A schema that refuses a resource today may have accepted it before, so its deletion cannot be ruled out. */
function droppedRefusals(base: LiveComposite, head: LiveComposite | undefined, prefix: string): ResourcePair[] {
  const { refusals, reconciliation } = base.lastPass;
  const next = head?.lastPass.reconciliation;
  const isDropped = (key: string): boolean =>
    next === undefined || (next.observed !== undefined && !!next.result && !Object.hasOwn(next.result.resources, key));
  return [...refusals.keys()]
    .filter((key) => !base.resources.has(key) && isDropped(key))
    .map((key) => {
      const before = own(reconciliation.result?.resources, key) ?? {};
      return {
        key: prefix + key,
        before,
        after: undefined,
        schema: undefined,
        fate: fateOf(before),
        doubt: WAS_REFUSED,
      };
    });
}

/** Spelling out a default of Kubernetes' own, or a quantity in other units, changes nothing in a cluster. */
function isSameWithDefaults(was: LiveResource | undefined, now: LiveResource | undefined): boolean {
  return was?.stored.complete !== undefined && jsonEqual(was.stored.complete.object, now?.stored.complete?.object);
}

/** Deleting a nested XR destroys as much as deleting its resources does. */
function worstFate(resources: readonly LiveResource[]): Fate {
  const fates = resources.map(({ nested, stored }) => {
    if (nested === undefined) return fateOf(stored.object);
    const real = [...nested.resources.values()].filter((inner) => !onlyOrdersDeletion(inner.stored.object));
    return real.length === 0 ? 'deleted' : worstFate(real);
  });
  return (['deleted', 'paused'] as const).find((fate) => fates.includes(fate)) ?? 'kept';
}

export function changesOf(pair: ResourcePair): ResourceChange[] {
  const { key, before, after, schema, fate } = pair;
  if (before && !after && pair.doubt) return [{ ...deletion(key, before, fate), reason: pair.doubt }];
  if (before && after && fate === undefined)
    return transition(key, before, after, { schema }, pair.leftBehind).map((change) =>
      withOutcome(change, pair.outcome),
    );
  if (before && !after && pair.leftBehind)
    return [{ ...deletion(key, before, 'deleted'), action: 'abandon', reason: pair.leftBehind }];
  const changes = before ? [deletion(key, before, fate)] : [];
  if (after === undefined) return changes;
  const reason = 'It is deleted in an early reconcile, and created again in a later one.';
  return [...changes, { ...creation(key, after), ...(before && { reason }) }];
}
