import { CONFIG_FILE, readBaseConfig, readConfig } from '../config/config.ts';
import type { Matcher } from '../config/name-matcher.ts';
import type { Config } from '../config/schema.ts';
import { isWithin } from '../functions/sources.ts';
import type { BundleNotes, ReadingNotes } from '../repository/reading-notes.ts';
import type { Bundle } from '../support/bundle.ts';

/** The two sides of a check, and how they were read. */
export interface ReadSides {
  readonly head: Bundle;
  readonly base?: Bundle | undefined;
  readonly notes?: ReadingNotes | undefined;
}

/** The settings that judge a change: those at the tip of its target, even when the base is an older commit. */
export function rulesOf({ head, base, notes }: ReadSides): Promise<Config> {
  const atTip = notes?.unmerged?.rules;
  if (atTip !== undefined) return readBaseConfig(new Map(atTip === '' ? [] : [[CONFIG_FILE, atTip]]));
  return base ? readBaseConfig(base) : readConfig(head);
}

/** Narrows a filter so that it takes each file once, however many links lead to it. */
export function onceEach(isWanted: Matcher, { samePaths = [] }: BundleNotes = {}): Matcher {
  const repeated = new Set(samePaths.flatMap((paths) => paths.filter(isWanted).slice(1)));
  return (file) => isWanted(file) && !repeated.has(file);
}

/**
 * Whether a change at a path is accounted for under another path of the same file: either a case reads that one, or
 * it is the file's first path, under which the change is reported.
 */
export function coveredByLink({ head, base }: ReadingNotes, isRead: Matcher): Matcher {
  const byPath = ({ samePaths = [] }: BundleNotes = {}): Map<string, readonly string[]> =>
    new Map(samePaths.flatMap((paths) => paths.map((path) => [path, paths])));
  const [now, before] = [byPath(head), byPath(base)];
  return (file) => {
    const [own, earlier] = [now.get(file), before.get(file)];
    const paths = own ?? earlier ?? [file];
    const isRetargeted = own !== undefined && earlier !== undefined && own[0] !== earlier[0];
    return paths.some(isRead) || (paths[0] !== file && !isRetargeted);
  };
}

/**
 * Where the head has content that cannot be read, the base's files stand in. Otherwise they would look deleted, and
 * their XRs would fail, which cannot be approved. The gap holds the check instead.
 */
export function withStandIns({ head, base, notes }: ReadSides): Bundle {
  const gaps = (notes?.head?.gaps ?? []).filter(({ cause }) => cause !== 'dangling-link');
  if (base === undefined || gaps.length === 0) return head;
  const standIns = [...base].filter(([file]) => !head.has(file) && gaps.some(({ path }) => isWithin(path, file)));
  return new Map([...head, ...standIns]);
}
