import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { isManaged, locateResource } from '../../diagnostics/resources.ts';
import { armedByAdoption } from '../../diagnostics/rules/deletion-armed.ts';
import { renamesIn } from '../../diff/adoption/comparable.ts';
import { compare, pairUp } from '../../diff/adoption/pairs.ts';
import type { Former, Newcomer, Pair } from '../../diff/adoption/parties.ts';
import type { ResourceChange } from '../../diff/change.ts';
import { isProtectionLost } from '../../diff/deletion.ts';
import { realKindOf } from '../../diff/real-resource.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { ChangeScope } from '../case/changes/scope.ts';
import type { SignedChange } from '../outcome.ts';
import { leavesOf, partiesOf } from './parties.ts';
import { asFormer, asNewcomer, isLoss, judge } from './takeovers.ts';

/** The changes of one XR, in which each new object knows the old one whose place it takes. */
export function withTakeovers(
  signed: readonly SignedChange[],
  before: Settlement | undefined,
  after: Settlement | undefined,
  scope: ChangeScope,
): readonly SignedChange[] {
  const changes = signed.map(({ change }) => change);
  if (!changes.some(isLoss) || !changes.some(({ action }) => action === 'create')) return signed;
  const { formers, newcomers } = partiesOf(changes, before, after, scope);
  // An object that is pointed elsewhere is no successor of itself.
  const byName = pairUp(formers, newcomers, true).filter(
    ({ former, newcomer }) => former.end !== 'repointed' || former.key !== newcomer.key,
  );
  const pairs = [...byName, ...renamedUnderRule(formers, newcomers, byName)];
  const [renames, live] = [renamesIn(pairs), leavesOf(after)];
  const judged = pairs.map((pair) => ({
    pair,
    takeover: judge(pair, renames, scope.masker(), { facts: live.get(pair.newcomer.key)?.resource.provider?.facts }),
  }));
  const ofFormers = new Map(judged.map(({ pair, takeover }) => [pair.former.key, takeover]));
  const formerKeys = new Map(pairs.map(({ former, newcomer }) => [newcomer.key, former.leftIn ?? former.key]));
  const ofNewcomers = new Map(judged.map(({ pair, takeover }) => [pair.newcomer.key, takeover]));
  const held = new Set(changes.filter(({ destructive }) => destructive).map(({ resource }) => resource));
  return signed.map((each) => {
    const { action, resource } = each.change;
    const takeover = action === 'update' ? undefined : (action === 'create' ? ofNewcomers : ofFormers).get(resource);
    if (takeover === undefined) return each;
    return action === 'create'
      ? asNewcomer(each, takeover, held.has(formerKeys.get(resource) ?? ''))
      : asFormer(each, takeover);
  });
}

/** A protected resource whose key goes is held against a new one of its kind, even if nothing else ties the two. */
function renamedUnderRule(formers: readonly Former[], newcomers: readonly Newcomer[], pairs: readonly Pair[]): Pair[] {
  const taken = new Set(pairs.flatMap(({ former, newcomer }) => [former, newcomer]));
  return formers.flatMap((former) => {
    if (former.guarded.length === 0 || former.end !== 'deleted' || taken.has(former)) return [];
    const newcomer = newcomers.find(
      (other) => !taken.has(other) && realKindOf(other.object) === realKindOf(former.object),
    );
    const finding = newcomer && compare(former, newcomer);
    if (newcomer === undefined || finding === undefined) return [];
    taken.add(newcomer);
    return [{ former, newcomer, ...finding }];
  });
}

/** Warns of each adoption among some changes that drops the protection which the old object had. */
export function protectionLostWithin(
  changes: readonly ResourceChange[],
  before: Settlement | undefined,
  after: Settlement | undefined,
): Diagnostic[] {
  const adopters = changes.filter(({ predecessor }) => predecessor && predecessor.adoption !== 'none');
  if (adopters.length === 0) return [];
  const [earlier, later] = [leavesOf(before), leavesOf(after)];
  return adopters.flatMap(({ resource, predecessor }) => {
    const [was, now] = [earlier.get(predecessor?.resource ?? ''), later.get(resource)];
    if (!was || !now || !isManaged(was.resource)) return [];
    if (!isProtectionLost(was.resource.stored.object, now.resource.stored.object)) return [];
    return [{ ...armedByAdoption(was.path, now.path), ...locateResource(now.pass, now.key) }];
  });
}
