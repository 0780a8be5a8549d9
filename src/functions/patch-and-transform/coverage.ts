import type { Branch, Comparison, Coverage, Line } from '../../languages/coverage.ts';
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

/** What a plan has to cover. A part is known by its path, joined, since a patch set's patches stand in many resources. */
interface Outline {
  readonly lines: readonly { readonly at: Origin; readonly part: string }[];
  readonly branches: readonly (Omit<Branch<Origin>, 'taken'> & { readonly part: string })[];
}

const outlines = new WeakMap<Plan, Outline>();

/** Which resources, patches and entries of transforms one call has used. */
export class Progress {
  private plan: Plan | undefined;
  private readonly done = new Set<string>();
  private readonly comparisons: Comparison<Origin>[] = [];

  start(plan: Plan): void {
    this.plan = plan;
  }

  add({ at }: Template): void {
    this.done.add(at.join());
  }

  apply({ at }: Patch): void {
    this.done.add(at.join());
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
    const { lines = [], branches = [] } = this.plan ? remembered(outlines, this.plan, outlineOf) : {};
    return {
      lines: lines.map(({ at, part }) => ({ at, ran: this.done.has(part) }) satisfies Line<Origin>),
      branches: branches.map(({ part, ...branch }) => ({ ...branch, taken: this.done.has(part) })),
      comparisons: this.comparisons,
    };
  }
}

function outlineOf({ environmentPatches, templates }: Plan): Outline {
  const all = [...environmentPatches, ...templates.flatMap(({ patches }) => patches)];
  const patches = [...new Map(all.map((patch) => [patch.at.join(), patch])).values()];
  const linesIn = (value: unknown, path: Path, part: Path): Outline['lines'] =>
    leavesOf(value, path).map((leaf) => ({ at: { path: leaf }, part: part.join() }));
  return {
    lines: [
      ...templates.flatMap(({ spec, at }) => linesIn(spec.base, [...at, 'base'], at)),
      ...patches.flatMap(({ spec, at }) => linesIn(spec, at, at)),
    ],
    branches: patches.flatMap(({ spec: { transforms = [] }, at }) =>
      transforms.flatMap((transform, index) => branchesOf(transform, [...at, 'transforms', index])),
    ),
  };
}

function leavesOf(value: unknown, path: Path): Path[] {
  return [...walk((value ?? null) as Json, path)].flatMap(([leaf, member]) =>
    typeof member === 'object' || member === undefined ? [] : [leaf],
  );
}

function branchesOf({ type, map = {}, match = {} }: TransformSpec, at: Path): Outline['branches'] {
  const entry = (code: string, value: unknown, path: Path): Outline['branches'][number] => ({
    kind: 'entry',
    code: JSON.stringify(code),
    at: { path },
    end: { path: leavesOf(value, path).at(-1) ?? path },
    part: path.join(),
  });
  if (type === 'map') return Object.entries(map).map(([key, value]) => entry(key, value, [...at, 'map', key]));
  if (type !== 'match') return [];
  const fallback = { path: [...at, 'match', 'fallbackValue'] };
  return [
    ...(match.patterns ?? []).map((pattern, index) =>
      entry(pattern.literal ?? pattern.regexp ?? '', pattern, [...at, 'match', 'patterns', index]),
    ),
    { kind: 'operand', code: 'the fallback', at: fallback, end: fallback, part: [...at, 'match'].join() },
  ];
}
