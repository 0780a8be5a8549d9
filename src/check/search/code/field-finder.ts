import { readSchema } from '../../../apiserver/schema.ts';
import { AbsenceProbe, distinctReads } from '../../../diagnostics/absent.ts';
import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import { madeUpIn } from '../../../diagnostics/mocks/made-up.ts';
import { RUN, type StepRun } from '../../../engine/pipeline/trace.ts';
import { compositesIn, type LiveComposite } from '../../../engine/settle/live.ts';
import { startsWith } from '../../../functions/paths.ts';
import { isList } from '../../../manifests/json.ts';
import { namespaceOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';
import { listsIn } from '../../case/stand-ins/lists.ts';
import { codeOf, lastRunsOf } from '../../case/stand-ins/reads.ts';
import type { Trial } from '../trial.ts';
import { type Candidate, isReserved, OUTPUTS, SECRET_REF } from '../xrs/candidate.ts';
import type { Field } from '../xrs/fields.ts';
import { FREE_TEXT, resized } from '../xrs/samples.ts';
import type { Shape } from '../xrs/shape.ts';
import { settledSides } from './reach.ts';

const XR = ['observed', 'composite', 'resource'];

/** Crossplane adds this field to an XRD. A namespaced XR or claim cannot name a namespace in it. */
function secretRefOf(candidate: Candidate): Field {
  const required = namespaceOf(candidate) === '' ? ['name', 'namespace'] : ['name'];
  const properties = Object.fromEntries(required.map((field) => [field, { type: 'string' }]));
  return { path: ['spec', SECRET_REF], schema: readSchema({ type: 'object', required, properties }), isOptional: true };
}

/** Where a candidate has a provider's output. `prefix` holds the keys of the XRs that its resource is nested in. */
function outputAt(
  [root, section, key = '', part, ...field]: Path,
  { lastPass, resources }: LiveComposite,
): Path | undefined {
  if (root !== 'observed' || section !== 'resources') return undefined;
  // Only the XR's own Composition can give a nested XR its status.
  if (lastPass.prefix !== '' && resources.get(String(key))?.nested) return undefined;
  const at = [OUTPUTS, lastPass.prefix + key];
  if (part === 'connectionDetails') return field.length === 1 ? [...at, part, ...field] : undefined;
  return part === 'resource' && field[0] === 'status' ? [...at, ...field] : undefined;
}

/** Finds the fields that code reads and that no schema declares: labels, annotations, free-form parts and outputs. */
export class FieldFinder {
  readonly #shape: Shape;
  readonly #seen = new Set<string>();

  constructor(shape: Shape) {
    this.#shape = shape;
  }

  /** Only those that no earlier call gave. */
  newFieldsIn(trial: Trial): Field[] {
    let lists: ReadonlyMap<string, number> | undefined;
    const missed = (path: Path): Field => {
      if (path[1] === SECRET_REF) return secretRefOf(trial.candidate);
      lists ??= listsIn(codeOf(settledSides(trial).flatMap(({ settlement }) => lastRunsOf(settlement))));
      const length = path[0] === OUTPUTS ? lists.get(String(path.at(-1))) : undefined;
      return { path, schema: undefined, isOptional: false, ...(length && { items: resized([FREE_TEXT], length) }) };
    };
    return settledSides(trial)
      .flatMap(({ settlement }): Field[] => [
        ...compositesIn(settlement.live)
          .flatMap((live) => live.lastPass.reconciliation.trace.flatMap((record) => this.#missedBy(record[RUN], live)))
          .map(missed),
        ...madeUpIn(settlement, settlement.setup.world).map(({ key, field, value }) => ({
          path: [OUTPUTS, key, ...field],
          schema: undefined,
          isOptional: false,
          isMocked: true,
          ...(isList(value) && { items: value }),
        })),
      ])
      .filter(({ path }) => this.#isNew('field', path));
  }

  #missedBy(run: StepRun, live: LiveComposite): Path[] {
    const { prefix } = live.lastPass;
    const inCandidate = (path: Path): Path | undefined =>
      outputAt(path, live) ?? (prefix === '' ? this.#inXr(path) : undefined);
    const isWanted = (path: Path): boolean => inCandidate(path) !== undefined;
    const probe = AbsenceProbe.of(run, isWanted);
    const { absent = [], writes = [] } = inspectionOf(run) ?? {};
    const byCode = distinctReads(absent)
      .filter(({ path }) => isWanted(path) && this.#isNew(`read ${prefix}`, path))
      .flatMap((read) => probe?.wholePaths(read) ?? [])
      .map(({ path }) => path);
    const byPatches = writes
      .flatMap(({ patch }) => (patch?.from === 'composite' ? patch.reads : []))
      .flatMap(({ path, value }) => (value === undefined ? [[...XR, ...path]] : []));
    return [...byCode, ...byPatches].map(inCandidate).filter((path) => path !== undefined);
  }

  /** The field of the XR that is at this path of a request. Nothing for what cannot be varied, or is declared. */
  #inXr(path: Path): Path | undefined {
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
