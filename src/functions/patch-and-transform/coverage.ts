import type { Comparison, Coverage, Part } from '../../languages/coverage.ts';
import { toText } from '../../languages/go/bytes.ts';
import type { Value } from '../../languages/go/value.ts';
import type { Json } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { Fault } from '../fault.ts';
import type { Origin } from '../origin.ts';
import { walk } from '../paths.ts';
import type { TransformSpec } from './input.ts';
import type { Patch, Plan, Template } from './plan.ts';
import { firstMatch } from './transform.ts';

/** A part of a plan. It is reached once what is at the path `done` is, since a patch set's patches stand in many resources. */
interface Outlined extends Part<Origin> {
  readonly done: string;
}

const outlines = new WeakMap<Plan, Outlined[]>();

/** Which resources, patches and entries of transforms one call has used. */
export class Progress {
  private plan: Plan | undefined;
  private readonly done = new Set<string>();
  /** What has gone into the resource at hand. It shows nowhere if that is left out. */
  private pending: string[] = [];
  private readonly comparisons: Comparison<Origin>[] = [];

  start(plan: Plan): void {
    this.plan = plan;
  }

  begin({ at }: Template): void {
    this.pending = [at.join()];
  }

  apply({ at, to }: Patch): void {
    if (to === 'desiredResource') this.pending.push(at.join());
    else this.done.add(at.join());
  }

  /** The resource at hand has been added to the desired state. */
  keep(): void {
    for (const part of this.pending) this.done.add(part);
  }

  transform({ type, map, match }: TransformSpec, input: Value, path: Path): void {
    if (typeof input !== 'string') return;
    const compared = { at: { path }, value: toText(input) };
    if (type === 'map' && map) {
      this.done.add([...path, 'map', compared.value].join());
      this.comparisons.push({ ...compared, test: 'equals', wanted: Object.keys(map) });
    }
    if (type !== 'match' || match === undefined) return;
    const { patterns = [] } = match;
    this.comparisons.push(
      { ...compared, test: 'equals', wanted: patterns.flatMap(({ literal }) => literal ?? []) },
      { ...compared, test: 'pattern', wanted: patterns.flatMap(({ regexp }) => regexp ?? []) },
    );
    try {
      const matched = firstMatch(match, input, path);
      this.done.add([...path, 'match', ...(matched ? ['patterns', patterns.indexOf(matched)] : [])].join());
    } catch (error) {
      // The patch itself is about to report it.
      if (!(error instanceof Fault)) throw error;
    }
  }

  coverage(): Coverage<Origin> {
    const parts = this.plan ? remembered(outlines, this.plan, outlineOf) : [];
    return { reached: new Map(parts.map((part) => [part, this.done.has(part.done)])), comparisons: this.comparisons };
  }
}

function outlineOf({ environmentPatches, templates }: Plan): Outlined[] {
  const all = [...environmentPatches, ...templates.flatMap(({ patches }) => patches)];
  const patches = [...new Map(all.map((patch) => [patch.at.join(), patch])).values()];
  const linesIn = (value: unknown, path: Path, done: Path): Outlined[] =>
    leavesOf(value, path).map((leaf) => ({ kind: 'line', at: { path: leaf }, end: { path: leaf }, done: done.join() }));
  return [
    ...templates.flatMap(({ spec, at }) => linesIn(spec.base, [...at, 'base'], at)),
    ...patches.flatMap(({ spec, at }) => [
      ...linesIn(spec, at, at),
      ...(spec.transforms ?? []).flatMap((transform, index) => branchesOf(transform, [...at, 'transforms', index])),
    ]),
  ];
}

function leavesOf(value: unknown, path: Path): Path[] {
  return [...walk((value ?? null) as Json, path)].flatMap(([leaf, member]) =>
    typeof member === 'object' || member === undefined ? [] : [leaf],
  );
}

function branchesOf({ type, map = {}, match = {} }: TransformSpec, at: Path): Outlined[] {
  const entry = (code: string, value: unknown, path: Path): Outlined => ({
    kind: 'entry',
    code: JSON.stringify(code),
    at: { path },
    end: { path: leavesOf(value, path).at(-1) ?? path },
    done: path.join(),
  });
  if (type === 'map') return Object.entries(map).map(([key, value]) => entry(key, value, [...at, 'map', key]));
  if (type !== 'match') return [];
  const fallback = { path: [...at, 'match', 'fallbackValue'] };
  return [
    ...(match.patterns ?? []).map((pattern, index) =>
      entry(pattern.literal ?? pattern.regexp ?? '', pattern, [...at, 'match', 'patterns', index]),
    ),
    { kind: 'operand', code: 'the fallback', at: fallback, end: fallback, done: [...at, 'match'].join() },
  ];
}
