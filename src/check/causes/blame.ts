import { remembered } from '../../support/remembered.ts';

/** The effects that a change has without some of its parts. Nothing if what is left does not work. */
export type Experiment<Part> = (undone: readonly Part[]) => Promise<ReadonlySet<string> | undefined>;

const MAX_EXPERIMENTS = 64;

/**
 * Finds the parts of a change that bring each effect about. It undoes them by halves, and looks further into a half only
 * if some effect goes with it. An effect is left out if the budget ends before its parts are known.
 */
export async function blame<Part>(
  parts: readonly Part[],
  effects: readonly string[],
  experiment: Experiment<Part>,
  hasBudget: () => boolean,
): Promise<Map<string, Part[]>> {
  const results = new Map<string, ReturnType<Experiment<Part>>>();
  const canGoOn = (): boolean => results.size < MAX_EXPERIMENTS && hasBudget();
  const places = new Map(parts.map((part, place) => [part, place]));
  const keyOf = (undone: readonly Part[]): string => undone.map((part) => places.get(part)).join();
  const without = (undone: readonly Part[]): ReturnType<Experiment<Part>> =>
    remembered(results, keyOf(undone), () => experiment(undone));

  // No experiment can explain what the whole change does not show again, or what is there without any of it.
  const [withAll, withNone] = [await without([]), await without(parts)];
  const suspects = new Map(
    effects.flatMap((effect) =>
      withAll?.has(effect) && withNone?.has(effect) === false
        ? [[effect, { sure: new Set<Part>(), doubtful: new Set<Part>() }]]
        : [],
    ),
  );

  /** `lost` are the effects that go, or that may go, when all of `some` are undone. */
  const narrow = async (some: readonly Part[], lost: readonly string[], isSure: boolean): Promise<void> => {
    const explained = new Set<string>();
    const middle = some.length >> 1;
    for (const half of some.length > 1 && canGoOn() ? [some.slice(0, middle), some.slice(middle)] : []) {
      const left = await without(half);
      const gone = lost.filter((effect) => !left?.has(effect));
      if (gone.length > 0) await narrow(half, gone, left !== undefined);
      if (left) for (const effect of gone) explained.add(effect);
    }
    const standing = isSure && some.length === 1 ? 'sure' : 'doubtful';
    for (const effect of lost)
      if (!explained.has(effect)) for (const part of some) suspects.get(effect)?.[standing].add(part);
  };
  await narrow(parts, [...suspects.keys()], true);

  // A part that others depend on cannot be undone alone. So each doubtful one is left out along with all the innocent.
  const blamed = new Map<string, Part[]>();
  for (const [effect, { sure, doubtful }] of suspects) {
    let kept = parts.filter((part) => sure.has(part) || doubtful.has(part));
    let isKnown = true;
    for (const dropped of halvesOf(kept.filter((part) => !sure.has(part)))) {
      const fewer = except(kept, dropped);
      if (fewer.length === kept.length || fewer.length === 0) continue;
      const undone = except(parts, fewer);
      isKnown = canGoOn() || results.has(keyOf(undone));
      if (!isKnown) break;
      if ((await without(undone))?.has(effect)) kept = fewer;
    }
    // Where each of several parts is enough by itself, undoing one of them leaves the effect.
    for (const part of sure.size === 0 && kept.length === 1 ? doubtful : []) {
      const alone =
        isKnown && canGoOn() && !kept.includes(part) && (await without(parts.filter((other) => other !== part)));
      if (alone && alone.has(effect)) kept = parts.filter((other) => other === part || kept.includes(other));
    }
    if (isKnown) blamed.set(effect, kept);
  }
  return blamed;
}

function except<Part>(parts: readonly Part[], others: readonly Part[]): Part[] {
  const excluded = new Set(others);
  return parts.filter((part) => !excluded.has(part));
}

/** The whole, then each half with its own halves. Later parts come first, as code mostly depends on what is above it. */
function halvesOf<Part>(parts: readonly Part[]): (readonly Part[])[] {
  const middle = parts.length >> 1;
  return middle === 0 ? [parts] : [parts, ...halvesOf(parts.slice(middle)), ...halvesOf(parts.slice(0, middle))];
}
