import { readSchema } from '../../../apiserver/schema.ts';
import { AbsenceProbe, distinctReads } from '../../../diagnostics/absent.ts';
import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { madeUpIn } from '../../../diagnostics/mocks/made-up.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { RUN, type StepRun } from '../../../engine/trace.ts';
import { startsWith } from '../../../functions/paths.ts';
import { namespaceOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';
import type { Trial } from '../trial.ts';
import { type Candidate, isReserved, OUTPUTS } from '../xrs/candidate.ts';
import type { Field } from '../xrs/fields.ts';
import { FREE_TEXT } from '../xrs/samples.ts';
import type { Shape } from '../xrs/shape.ts';
import { settledSides } from './reach.ts';

const XR = ['observed', 'composite', 'resource'];

const SECRET_REF = 'writeConnectionSecretToRef';

/** Crossplane adds this field to an XRD. A namespaced XR or claim cannot name a namespace in it. */
function secretRefOf(candidate: Candidate): Field {
  const required = namespaceOf(candidate) === '' ? ['name', 'namespace'] : ['name'];
  const properties = Object.fromEntries(required.map((field) => [field, { type: 'string' }]));
  return { path: ['spec', SECRET_REF], schema: readSchema({ type: 'object', required, properties }), isOptional: true };
}

const runsIn = ({ live }: Settlement): StepRun[] => live.lastPass.reconciliation.trace.map((record) => record[RUN]);

/** Finds the fields that code reads and that no schema declares: labels, annotations, free-form parts and outputs. */
export class FieldFinder {
  readonly #shape: Shape;
  readonly #seen = new Set<string>();

  constructor(shape: Shape) {
    this.#shape = shape;
  }

  /** Only those that no earlier call gave. */
  newFieldsIn(trial: Trial): Field[] {
    const fieldOf = (path: Path, isMocked = false): Field => ({ path, schema: undefined, isOptional: false, isMocked });
    return settledSides(trial)
      .flatMap(({ settlement }) => [
        ...runsIn(settlement).flatMap((run) =>
          this.#missedBy(run).map((path) => (path[1] === SECRET_REF ? secretRefOf(trial.candidate) : fieldOf(path))),
        ),
        ...madeUpIn(settlement, settlement.setup.world).map(({ key, field }) =>
          fieldOf([OUTPUTS, key, ...field], true),
        ),
      ])
      .filter(({ path }) => this.#isNew('field', path));
  }

  #missedBy(run: StepRun): Path[] {
    const isWanted = (path: Path): boolean => this.#inCandidate(path) !== undefined;
    const probe = AbsenceProbe.of(run, isWanted);
    const { absent = [], writes = [] } = inspectionOf(run) ?? {};
    const byCode = distinctReads(absent)
      .filter(({ path }) => isWanted(path) && this.#isNew('read', path))
      .flatMap((read) => probe?.wholePaths(read) ?? [])
      .map(({ path }) => path);
    const byPatches = writes
      .flatMap(({ patch }) => (patch?.from === 'composite' ? patch.reads : []))
      .flatMap(({ path, value }) => (value === undefined ? [[...XR, ...path]] : []));
    return [...byCode, ...byPatches].map((path) => this.#inCandidate(path)).filter((path) => path !== undefined);
  }

  /** Where a candidate has what a request has at this path. Nothing for what cannot be varied, or is declared. */
  #inCandidate(path: Path): Path | undefined {
    const isOfResource = path[1] === 'resources' && path[0] === 'observed';
    if (isOfResource && path[3] === 'connectionDetails')
      return path.length === 5 ? [OUTPUTS, ...path.slice(2)] : undefined;
    if (isOfResource)
      return path[3] === 'resource' && path[4] === 'status' ? [OUTPUTS, path[2] ?? '', ...path.slice(4)] : undefined;
    const own = path.slice(XR.length);
    if (!startsWith(path, XR) || own.some(isReserved)) return undefined;
    if (own[0] === 'metadata')
      return own[1] === 'labels' || own[1] === 'annotations' ? ['metadata', own[1], own[2] ?? FREE_TEXT] : undefined;
    const { before, after, xrds } = this.#shape;
    const isOpen = own.some((_, depth) => {
      const parent = schemaAt(before, own.slice(0, depth));
      return parent?.preserveUnknownFields || parent?.additionalProperties;
    });
    const isDeclared = [before, after].some((schema) =>
      schemaAt(schema, own.slice(0, -1))?.properties.has(String(own.at(-1))),
    );
    return own[0] === 'spec' && !isDeclared && (isOpen || xrds.length === 0 || own[1] === SECRET_REF) ? own : undefined;
  }

  #isNew(kind: string, path: Path): boolean {
    const key = JSON.stringify([kind, path]);
    return !this.#seen.has(key) && this.#seen.add(key).has(key);
  }
}
