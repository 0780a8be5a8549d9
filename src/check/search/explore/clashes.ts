import { walk } from '../../../functions/paths.ts';
import { isObject, type Json } from '../../../manifests/json.ts';
import { kindOf } from '../../../manifests/kubernetes.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { Side } from '../../case/run/side.ts';
import type { Trial, Trials } from '../trial.ts';
import { type Candidate, type Edit, edited, isReserved } from '../xrs/candidate.ts';
import { FREE_TEXT } from '../xrs/samples.ts';
import { withDistinctTexts } from '../xrs/sources.ts';
import type { Frontier } from './frontier.ts';

const MAX_CLASHES = 6;

/** An item of an XR's list or map that would give one of its resources the key of another. */
interface Clash {
  readonly text: string;
  readonly edit: Edit;
  /** Whether the two resources have one kind. No one names a bucket "policy", though its Policy may be "bucket-policy". */
  readonly isLikely: boolean;
}

/** Tries the items that would make a key which the change adds, such as the user "admin" beside a new "user-admin". */
export async function tryClashes(trials: Trials, frontier: Frontier): Promise<void> {
  const adding = frontier.hosts.filter(({ trial }) => trial.standing === 'old' && clashesIn(trial).length > 0);
  const host = frontier.richest(adding);
  if (host === undefined) return;
  // Many fields have the same made-up text, and a run with distinct ones tells which of them is in a key.
  const distinct = await trials.run(withDistinctTexts(host.candidate));
  const clashes = clashesIn(distinct.standing === 'old' ? distinct : host);
  for (const { text, edit, isLikely } of clashes.slice(0, MAX_CLASHES)) {
    const candidate = edited(host.candidate, [edit]);
    if (isLikely) {
      trials.chosen.add(text);
      await frontier.try(candidate);
    } else {
      const trial = await trials.run(candidate);
      const { effects: anyway } = await frontier.try(host.candidate);
      frontier.contrived.push({ ...trial, effects: trial.effects.filter((effect) => !anyway.includes(effect)) });
    }
  }
}

/** The likely ones come first. */
function clashesIn({ base, head, candidate }: Trial): Clash[] {
  const [before, after] = [kindsByKey(base), kindsByKey(head)];
  const added = [...after].filter(([key]) => !before.has(key));
  const items = added.length > 0 ? itemsIn(candidate) : [];
  const constant = added.filter(([key]) => !items.some(({ text }) => text.length > 2 && around(text, key).length > 0));
  const kept = [...before].filter(([key]) => after.has(key));
  const clashes = items.flatMap((item) =>
    kept.flatMap(([key, kind]) =>
      around(item.text, key).flatMap(([start, end]) =>
        constant.flatMap(([other, otherKind]): Clash[] => {
          const text = other.slice(start.length, other.length - end.length);
          if (text === '' || start + text + end !== other) return [];
          return [{ text, edit: item.renamed(text), isLikely: kind === otherKind }];
        }),
      ),
    ),
  );
  // One item may make keys of several kinds.
  clashes.sort((left, right) => Number(right.isLikely) - Number(left.isLikely));
  return [...groupBy(clashes, ({ edit }) => JSON.stringify(edit)).values()].flatMap(([first]) => first ?? []);
}

function kindsByKey(side: Side | undefined): Map<string, string> {
  const resources = side?.settlements[0]?.live.resources ?? [];
  return new Map([...resources].map(([key, { desired }]) => [key, kindOf(desired)]));
}

/** What stands before and after each place where a key has a text as whole words. */
function around(text: string, key: string): [start: string, end: string][] {
  const parts = key.split(text);
  return parts
    .slice(1)
    .map((_, index): [string, string] => [parts.slice(0, index + 1).join(text), parts.slice(index + 1).join(text)])
    .filter(([start, end]) => !/[a-z\d]$/.test(start) && !/^[a-z\d]/.test(end));
}

/** The texts within an XR's lists, and the made-up keys of its maps. */
function itemsIn({ spec = null }: Candidate): { text: string; renamed: (text: string) => Edit }[] {
  return [...walk(spec, ['spec'])].flatMap(([path, value]) => {
    if (path.some(isReserved)) return [];
    const entry: Json | undefined = isObject(value) ? value[FREE_TEXT] : undefined;
    if (entry !== undefined) return { text: FREE_TEXT, renamed: (key: string) => ({ path, value: { [key]: entry } }) };
    const isItem = typeof value === 'string' && value !== '' && path.some((key) => typeof key === 'number');
    return isItem ? { text: value, renamed: (text: string) => ({ path, value: text }) } : [];
  });
}
