import { AbsenceProbe, distinctReads } from '../../../diagnostics/absent.ts';
import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { madeUpIn } from '../../../diagnostics/mocks/made-up.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { RUN, type StepRun } from '../../../engine/trace.ts';
import { startsWith } from '../../../functions/paths.ts';
import { kindOf } from '../../../manifests/kubernetes.ts';
import type { Location, Path } from '../../../support/location.ts';
import { changedAmong, linesOf } from '../../case/coverage.ts';
import type { Side } from '../../case/run/side.ts';
import type { Trial } from '../trial.ts';
import { OUTPUTS } from '../xrs/candidate.ts';
import type { Field } from '../xrs/fields.ts';
import type { Shape } from '../xrs/shape.ts';

const XR = ['observed', 'composite', 'resource'];
/** Crossplane sets these, or acts on them. */
const RESERVED =
  /^(crossplane\.io\/(paused|composite|claim-.*)|crossplane|composition[A-Z].*|resourceRefs|deletionTimestamp)$/;

const runsIn = ({ live }: Settlement): StepRun[] => live.lastPass.reconciliation.trace.map((record) => record[RUN]);

export interface Reach {
  /** The lines that a trial ran, by place and with their text, and the kinds that it composed. */
  readonly reached: ReadonlyMap<string, string>;
  /** The places of the changed lines that it did not run. */
  readonly missed: readonly string[];
}

export function reachOf({ base, head }: Trial): Reach {
  const missed: string[] = [];
  const reached = new Map<string, string>();
  for (const [name, side] of [
    ['base', base],
    ['head', head],
  ] as const) {
    const settlement = side?.settlements[0];
    if (side === undefined || settlement === undefined) continue;
    for (const run of runsIn(settlement)) {
      const lines = linesOf(side.inputs.revision, run);
      const placeOf = ({ line, file }: Location): string => `${name} ${line} ${file}`;
      for (const code of lines) if (code.ran) reached.set(placeOf(code), code.text);
      missed.push(
        ...changedAmong(side.context.plan, name, lines)
          .filter(({ ran }) => !ran)
          .map(placeOf),
      );
    }
    for (const { desired } of settlement.live.resources.values()) reached.set(`${name} ${kindOf(desired)}`, '');
  }
  return { reached, missed };
}

/** Finds the fields that code reads and that no schema declares: labels, annotations, free-form parts and outputs. */
export class FieldFinder {
  readonly #shape: Shape;
  readonly #seen = new Set<string>();

  constructor(shape: Shape) {
    this.#shape = shape;
  }

  /** Only those that no earlier call gave. */
  newFieldsIn({ base, head }: Trial): Field[] {
    const paths = [base, head].flatMap((side: Side | undefined) => {
      const settlement = side?.settlements[0];
      if (settlement === undefined) return [];
      const madeUp = madeUpIn(settlement, settlement.setup.world).map(({ key, field }) => [OUTPUTS, key, ...field]);
      return [...runsIn(settlement).flatMap((run) => this.#missedBy(run)), ...madeUp];
    });
    return paths
      .filter((path) => this.#isNew('field', path))
      .map((path) => ({ path, schema: undefined, isOptional: false }));
  }

  #missedBy(run: StepRun): Path[] {
    const isWanted = (path: Path): boolean => this.#inCandidate(path) !== undefined;
    const probe = AbsenceProbe.of(run, isWanted);
    return distinctReads(inspectionOf(run)?.absent ?? [])
      .filter(({ path }) => isWanted(path) && this.#isNew('read', path))
      .flatMap((read) => probe?.wholePaths(read) ?? [])
      .map(({ path }) => this.#inCandidate(path) ?? []);
  }

  /** Where a candidate has what a request has at this path. Nothing for what cannot be varied, or is declared. */
  #inCandidate(path: Path): Path | undefined {
    if (path[1] === 'resources' && path[0] === 'observed')
      return path[3] === 'resource' && path[4] === 'status' ? [OUTPUTS, path[2] ?? '', ...path.slice(4)] : undefined;
    const own = path.slice(XR.length);
    if (!startsWith(path, XR) || own.some((key) => RESERVED.test(String(key)))) return undefined;
    if (own[0] === 'metadata') return own[1] === 'labels' || own[1] === 'annotations' ? own : undefined;
    const { before, after, xrds } = this.#shape;
    const isOpen = own.some((_, depth) => {
      const parent = schemaAt(before, own.slice(0, depth));
      return parent?.preserveUnknownFields || parent?.additionalProperties;
    });
    const isDeclared = [before, after].some((schema) =>
      schemaAt(schema, own.slice(0, -1))?.properties.has(String(own.at(-1))),
    );
    return own[0] === 'spec' && !isDeclared && (isOpen || xrds.length === 0 || own[1] === 'writeConnectionSecretToRef')
      ? own
      : undefined;
  }

  #isNew(kind: string, path: Path): boolean {
    const key = JSON.stringify([kind, path]);
    return !this.#seen.has(key) && this.#seen.add(key).has(key);
  }
}
