import type { StepRun } from '../engine/pipeline/trace.ts';
import type { AbsentRead, Inspect, Inspection } from '../functions/inspection.ts';
import type { Origin } from '../functions/origin.ts';
import { startsWith } from '../functions/paths.ts';
import type { RunFunctionRequest } from '../functions/protocol.ts';
import { FieldPathError, setField } from '../manifests/fieldpath.ts';
import { type Json, type JsonObject, jsonEqual } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { inspectionOf, inspectorOf } from './inspect.ts';

/** A value that a step looked for and did not find, with a stand-in that the step accepts in its place. */
export interface Supply extends AbsentRead {
  readonly value: Json;
}

export const STAND_IN = 'example';
/** Text that can be split at any of the usual separators, and still has a part at the index wanted. */
export const MANY_PARTS = `${['/', ':', '.', '-', '_', '@', ','].map((mark) => `part${mark}`.repeat(12)).join('')}part`;

// Templates treat an empty object as absent and never look inside it, so stand-in objects get one key.
const FILLER_KEY = 'crosscheck-filler';
const FILLER = { [FILLER_KEY]: STAND_IN };
const LEAVES: readonly Json[] = [
  STAND_IN,
  Buffer.from(STAND_IN).toString('base64'),
  [STAND_IN],
  1,
  true,
  {},
  MANY_PARTS,
];
const MAX_TRIALS = 200;
const MAX_SUPPLIES = 8;

type Failure = NonNullable<Inspection['failure']>;

interface Trial {
  readonly request: RunFunctionRequest;
  readonly seen: Inspection;
}

export interface Causes {
  /** The values that each take the step past a failure. None if it fails for another reason. */
  readonly supplies: readonly Supply[];
  /** Whether the step succeeds with them all. Otherwise it goes on to a failure that no absent value explains. */
  readonly isCured: boolean;
}

/** The absent values that make a step fail, among the paths of its request that `accepts` allows. */
export function causesOfFailure(run: StepRun, accepts: (path: Path) => boolean): Causes {
  return AbsenceProbe.of(run, accepts)?.causesOfFailure() ?? { supplies: [], isCured: false };
}

/** Runs one step again with stand-ins for the values that it did not find, to learn which of them it needs. */
export class AbsenceProbe {
  readonly #inspect: Inspect;
  readonly #start: Trial;
  readonly #accepts: (path: Path) => boolean;
  #trials = 0;

  /** `accepts` says which paths of the request may be supplied. */
  static of(run: StepRun, accepts: (path: Path) => boolean): AbsenceProbe | undefined {
    const inspect = inspectorOf(run);
    const seen = inspectionOf(run);
    return inspect && seen && new AbsenceProbe(inspect, { request: run.request, seen }, accepts);
  }

  private constructor(inspect: Inspect, start: Trial, accepts: (path: Path) => boolean) {
    this.#inspect = inspect;
    this.#start = start;
    this.#accepts = accepts;
  }

  causesOfFailure(): Causes {
    const supplies: Supply[] = [];
    let trial: Trial | undefined = this.#start;
    while (trial?.seen.failure && supplies.length < MAX_SUPPLIES) {
      const supply = this.#cure(trial, trial.seen.failure, []);
      if (supply) supplies.push(supply);
      trial = supply && this.#with(trial, supply.path, supply.value);
    }
    return { supplies, isCured: supplies.length > 0 && trial !== undefined && trial.seen.failure === undefined };
  }

  /** A read of `a.b.c` is recorded only up to the first missing key. This finds the whole paths that the code wants. */
  wholePaths(read: AbsentRead, trial: Trial = this.#start): AbsentRead[] {
    for (const deeper of this.#withContainers(trial, read.path)) {
      const reads = this.#readsBelow(deeper, read.path);
      if (reads.length > 0) return reads.flatMap((inner) => this.wholePaths(inner, deeper));
    }
    return [read];
  }

  /** What the step does instead, for each of a few values in the place of an absent one. */
  *alternatives(absent: AbsentRead): Iterable<{ readonly read: AbsentRead; readonly seen: Inspection }> {
    for (const read of this.wholePaths(absent)) {
      for (const value of [STAND_IN, true, [STAND_IN]]) {
        const seen = this.#with(this.#start, read.path, value)?.seen;
        if (seen && !seen.failure) yield { read, seen };
      }
    }
  }

  /** What the step does with one value in the place of all that it misses, and of all that it then goes on to miss. */
  withAll(value: Json): Inspection {
    let trial = this.#start;
    const tried = new Set<string>();
    for (;;) {
      const from = trial;
      const read = this.#readsBelow(from, []).find(({ path }) => !tried.has(JSON.stringify(path)));
      if (read === undefined) return trial.seen;
      tried.add(JSON.stringify(read.path));
      for (const { path } of this.wholePaths(read, from)) {
        const next = this.#with(trial, path, value);
        if (next && !next.seen.failure) trial = next;
      }
    }
  }

  /** Finds one absent value under the path `below` that, once supplied, takes the step past its failure. */
  #cure(trial: Trial, failure: Failure, below: Path): Supply | undefined {
    const reads = this.#readsBelow(trial, below);
    const suspects = isPast(trial.seen, failure)
      ? reads.filter(({ origin }) => lineOf(origin) >= lineOf(failure.origin))
      : reads.toReversed();
    for (const read of suspects) {
      for (const deeper of this.#withContainers(trial, read.path)) {
        const supply = this.#cure(deeper, failure, read.path);
        if (supply) return supply;
      }
      const value = this.#bestLeaf(trial, read.path, failure);
      if (value !== undefined) return { ...read, value };
    }
    return undefined;
  }

  #bestLeaf(trial: Trial, path: Path, failure: Failure): Json | undefined {
    // If the step failed on an index, it most likely wants a list, although text would get it past too.
    const leaves = /\bindex\b|subscript/.test(failure.message) ? [[STAND_IN], ...LEAVES] : LEAVES;
    let partial: Json | undefined;
    for (const value of leaves) {
      const seen = this.#with(trial, path, value)?.seen;
      if (seen && !seen.failure) return value;
      if (seen && isPast(seen, failure)) partial ??= value;
    }
    return partial;
  }

  *#withContainers(trial: Trial, path: Path): Iterable<Trial> {
    // The step would take a filler key under observed.resources for a resource.
    const containers = jsonEqual(path, ['observed', 'resources']) ? [{}] : [FILLER, [FILLER]];
    for (const container of containers) {
      const deeper = this.#with(trial, path, container);
      if (deeper) yield deeper;
    }
  }

  #readsBelow({ seen }: Trial, prefix: Path): AbsentRead[] {
    const reads = seen.absent.filter(
      ({ path }) => path.length > prefix.length && startsWith(path, prefix) && !path.includes(FILLER_KEY),
    );
    return distinctReads(reads).filter(({ path }) => this.#accepts(path));
  }

  #with({ request }: Trial, path: Path, value: Json): Trial | undefined {
    if (++this.#trials > MAX_TRIALS) return undefined;
    try {
      const supplied = setField(request as JsonObject, path, value) as RunFunctionRequest;
      return { request: supplied, seen: this.#inspect(supplied) };
    } catch (error) {
      if (error instanceof FieldPathError) return undefined;
      throw error;
    }
  }
}

/** What a step would do if it found a value that it missed, among the paths of its request that `accepts` allows. */
export function* alternativesOf(
  run: StepRun,
  accepts: (path: Path) => boolean,
): ReturnType<AbsenceProbe['alternatives']> {
  const probe = AbsenceProbe.of(run, () => true);
  const reads = distinctReads(inspectionOf(run)?.absent ?? []).filter(({ path }) => accepts(path));
  for (const read of reads) yield* probe?.alternatives(read) ?? [];
}

/** Keeps only the last read of each path. */
export function distinctReads(reads: readonly AbsentRead[]): AbsentRead[] {
  const byPath = new Map<string, AbsentRead>();
  for (const read of reads) {
    const key = JSON.stringify(read.path);
    byPath.delete(key);
    byPath.set(key, read);
  }
  return [...byPath.values()];
}

const lineOf = ({ position }: Origin): number => position?.line ?? 0;

/** Equal for places on one line of one text. */
export function lineKeyOf(origin: Origin): string {
  return JSON.stringify([lineOf(origin), 'file' in origin ? origin.file : origin.path]);
}

export function isSameLine(left: Origin, right: Origin): boolean {
  return lineOf(left) === lineOf(right) && lineKeyOf(left) === lineKeyOf(right);
}

/** Whether a run succeeded, or failed later in the same code than an earlier run did. */
function isPast({ failure: now }: Inspection, { origin }: Failure): boolean {
  if (now === undefined) return true;
  if (!isSameLine(now.origin, { ...origin, position: now.origin.position })) return false;
  const [line, column] = [
    lineOf(now.origin) - lineOf(origin),
    (now.origin.position?.column ?? 0) - (origin.position?.column ?? 0),
  ];
  return line > 0 || (line === 0 && column > 0);
}
