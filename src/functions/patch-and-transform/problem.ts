import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import { Fault } from '../fault.ts';
import { quoteText } from '../quote.ts';

/** What validation finds wrong with one field, as Kubernetes words it. */
export interface Problem {
  readonly path: Path;
  /** The field as upstream's message names it, which is not always its path. */
  readonly label: string;
  readonly complaint: string;
}

export function required(path: Path, detail: string): Problem {
  return { path, label: formatFieldPath(path), complaint: `Required value: ${detail}` };
}

export function invalid(path: Path, value: string | undefined, detail: string): Problem {
  return { path, label: formatFieldPath(path), complaint: `Invalid value: ${quoteText(value ?? '')}: ${detail}` };
}

/** Makes a problem relative to the object that holds `parent`. */
export function under(parent: Path, problem: Problem | undefined): Problem | undefined {
  if (problem === undefined) return undefined;
  return { ...problem, path: [...parent, ...problem.path], label: `${formatFieldPath(parent)}.${problem.label}` };
}

/** The first problem among the items of a list field. */
export function firstIn<T>(
  field: string,
  items: readonly T[] | undefined,
  check: (item: T) => Problem | undefined,
): Problem | undefined {
  for (const [index, item] of items?.entries() ?? []) {
    const problem = check(item);
    if (problem) return under([field, index], problem);
  }
  return undefined;
}

/** Throws the problem, if there is one, that was found in the part of the input at `at`. */
export function refuse(problem: Problem | undefined, at: Path): void {
  if (problem) throw new Fault(`${problem.label}: ${problem.complaint}`, [...at, ...problem.path]);
}
