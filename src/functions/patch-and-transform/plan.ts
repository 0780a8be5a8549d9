import { own } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { attempt, Fault } from '../fault.ts';
import { pathOf } from '../paths.ts';
import { type Dialect, groupsPatches } from './dialect.ts';
import { type Input, type PatchSpec, patchTypeOf, type TemplateSpec } from './input.ts';
import { type ApplyPatch, compilePatch } from './patch.ts';
import { refuse } from './problem.ts';
import { environmentRoutes, type Route, resourceRoutes } from './routes.ts';
import { checkInput } from './validate.ts';

/** What can be worked out from an input alone, once for all the XRs that it renders. */
export interface Plan {
  readonly environmentPatches: readonly Patch[];
  readonly templates: readonly Template[];
  /** Whether two templates have one name. */
  readonly repeatsKey: boolean;
}

export interface Template {
  readonly name: string;
  readonly spec: TemplateSpec;
  readonly at: Path;
  /** With patch sets inlined, in the order in which they apply. */
  readonly patches: readonly Patch[];
}

export interface Patch extends Route {
  readonly type: string;
  /** As upstream's messages count: after patch sets are inlined. */
  readonly index: number;
  readonly spec: PatchSpec;
  readonly at: Path;
  /** The paths that it reads and writes. A malformed one is empty. */
  readonly sources: readonly Path[];
  readonly target: Path;
  readonly apply: ApplyPatch;
}

type Compiled = Omit<Patch, keyof Route | 'index'>;

const plans = new WeakMap<Input, Plan>();

/** Throws a `Fault` if the input is invalid. A decoded input belongs to one dialect. */
export function planOf(input: Input, dialect: Dialect): Plan {
  let plan = plans.get(input);
  if (plan === undefined) {
    attempt([], 'invalid Function input', () => refuse(checkInput(input, dialect), []));
    plan = makePlan(input, dialect);
    plans.set(input, plan);
  }
  return plan;
}

function makePlan({ patchSets = [], resources = [], environment }: Input, dialect: Dialect): Plan {
  const sets = new Map(
    patchSets.map(({ name, patches }, index) => [name, compileAll(patches, ['patchSets', index], dialect)]),
  );
  const inline = (patch: Compiled): readonly Compiled[] => {
    // The later fork applies an untyped patch only if it is in a patch set. Elsewhere it does nothing.
    if (dialect === 'fork' && !patch.spec.type) return [{ ...patch, type: '' }];
    if (patch.type !== 'PatchSet') return [patch];
    const name = patch.spec.patchSetName;
    const members = sets.get(name);
    if (members) return members;
    throw new Fault(`cannot resolve PatchSets: cannot find PatchSet by name ${name}`, [...patch.at, 'patchSetName']);
  };
  const templates = resources.map((spec, index): Template => {
    const at = ['resources', index];
    const patches = compileAll(spec.patches, at, dialect).flatMap(inline);
    return { name: spec.name ?? '', spec, at, patches: routed(patches, resourceRoutes(dialect), dialect) };
  });
  const environmentPatches = compileAll(environment?.patches, ['environment'], dialect);
  const repeatsKey = new Set(templates.map(({ name }) => name)).size < templates.length;
  return { templates, repeatsKey, environmentPatches: routed(environmentPatches, environmentRoutes(dialect), dialect) };
}

function compileAll(specs: readonly PatchSpec[] = [], parent: Path, dialect: Dialect): Compiled[] {
  return specs.map((spec, index) => {
    const at = [...parent, 'patches', index];
    const type = patchTypeOf(spec);
    const readers = type.startsWith('Combine') ? (spec.combine?.variables ?? []) : [spec];
    const sources = readers.map(({ fromFieldPath }) => pathOf(fromFieldPath));
    const target = pathOf(spec.toFieldPath ?? spec.fromFieldPath);
    return { type, spec, at, sources, target, apply: compilePatch(spec, at, dialect) };
  });
}

const groupOrder = ['ToComposite', 'ToEnvironment', 'FromComposite', 'FromEnvironment'];

function routed(compiled: readonly Compiled[], routes: Readonly<Record<string, Route>>, dialect: Dialect): Patch[] {
  const patches = compiled.flatMap((patch, index) => {
    const route = own(routes, patch.type);
    return route ? [{ ...patch, ...route, index }] : [];
  });
  if (!groupsPatches(dialect)) return patches;
  return groupOrder.flatMap((direction) => patches.filter((patch) => patch.direction === direction));
}
