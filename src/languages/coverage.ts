import type { Json } from '../manifests/json.ts';
import { groupBy } from '../support/group-by.ts';

/** What one run did with its code. Each language has its own kind of `Place`. */
export interface Coverage<Place> {
  readonly lines: readonly Line<Place>[];
  readonly branches: readonly Branch<Place>[];
  readonly comparisons: readonly Comparison<Place>[];
}

/** A line that holds code. */
export interface Line<Place> {
  readonly at: Place;
  readonly ran: boolean;
  /** It is in a definition that nothing refers to, so no input can make it run. */
  readonly isDead?: boolean;
}

/** Something that may or may not happen on a line that runs. */
export interface Branch<Place> {
  readonly at: Place;
  /** The last place of its code, which may be on a later line. */
  readonly end: Place;
  /**
   * A `comparison` is a condition that turns on a particular value, and a `guard` one that has code of its own behind it
   * on the same line. An `operand` is evaluated or chosen only sometimes. An `entry` of a table is looked up, and a
   * `variable` is used.
   */
  readonly kind: 'condition' | 'comparison' | 'guard' | 'operand' | 'entry' | 'variable';
  readonly code: string;
  /** Of any kind of condition. */
  readonly outcome?: boolean;
  /** Undefined where the run says nothing either way, as of a map that it did not use as a table. */
  readonly taken: boolean | undefined;
}

/** How a value must stand to what is wanted. It `includes` an item, and `version` wants a range. */
export type Test = 'equals' | 'order' | 'prefix' | 'suffix' | 'contains' | 'includes' | 'pattern' | 'version';

/** A value that the code tested, and what it was looking for. */
export interface Comparison<Place> {
  readonly at: Place;
  readonly test: Test;
  readonly value: Json;
  readonly wanted: readonly Json[];
}

export const NO_COVERAGE: Coverage<never> = { lines: [], branches: [], comparisons: [] };

/** A loop may compare many values in one place, and the first few tell as much as all. */
export const SAMPLES_PER_PLACE = 12;

export function withPlaces<From, To>(coverage: Coverage<From>, convert: (place: From) => To): Coverage<To> {
  return {
    lines: coverage.lines.map((line) => ({ ...line, at: convert(line.at) })),
    branches: coverage.branches.map((branch) => ({ ...branch, at: convert(branch.at), end: convert(branch.end) })),
    comparisons: coverage.comparisons.map((comparison) => ({ ...comparison, at: convert(comparison.at) })),
  };
}

/** A comparison with one of these only asks whether something is there. */
export function isTrivial(constant: unknown, test: Test): boolean {
  return !constant || constant === true || (test === 'order' && constant === 1);
}

/** A place where code reads a variable. */
export interface Mention {
  readonly name: string;
  readonly ran: boolean;
  /** The variable whose value it helps to make, if that is all it does. */
  readonly within: string | undefined;
}

/** For each variable that some code reads, whether its value went anywhere in this run. */
export function usesOf(mentions: readonly Mention[]): Map<string, boolean> {
  const others = mentions.filter(({ name, within }) => name !== within);
  const uses = new Map(others.map(({ name }) => [name, false]));
  const feeding = groupBy(
    others.filter(({ ran }) => ran),
    ({ within }) => (within !== undefined && uses.has(within) ? within : undefined),
  );
  const used = new Set<string | undefined>([undefined]);
  for (const consumer of used) {
    for (const { name } of feeding.get(consumer) ?? []) {
      uses.set(name, true);
      used.add(name);
    }
  }
  return uses;
}
