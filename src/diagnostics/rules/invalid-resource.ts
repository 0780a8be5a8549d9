import { describe, type Refusal } from '../../apiserver/refusal.ts';
import { compositesIn, type Pass } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { fieldAt } from '../../functions/paths.ts';
import { type Json, type JsonObject, jsonEqual } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { refusalAdvice } from '../advice/refusals.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { schemaAt } from '../lists.ts';
import { absentOutputs } from '../mocks/absent-outputs.ts';
import { mockAdvice } from '../mocks/advice.ts';
import { type Effect, MockExperiment } from '../mocks/experiment.ts';
import { scrambled } from '../mocks/forms.ts';
import { hintsInSchema } from '../mocks/hints.ts';
import { locateResource } from '../resources.ts';

/** A resource that an XR's last reconcile sent to the API server. */
interface Sent {
  readonly pass: Pass;
  readonly key: string;
  readonly object: JsonObject;
  readonly refusal: Refusal | undefined;
}

/** By key, with the keys of the XRs that each is nested in. */
type SentResources = ReadonlyMap<string, Sent>;

interface RefusedField {
  readonly resource: string;
  readonly path: Path;
}

/**
 * The API server refuses a composed resource, and still does once all the others are ready. If it accepts the resource
 * once the mock provider reports other values, or more of them, that is only the warning `mock-refused`.
 */
export async function invalidResource(settlement: Settlement): Promise<Diagnostic[]> {
  if (compositesIn(settlement.live).every(({ lastPass }) => lastPass.refusals.size === 0)) return [];
  const experiment = new MockExperiment(settlement);
  await supplyAbsentValues(experiment);
  await removeMockedCauses(experiment);
  const withOtherValues = sentIn(experiment.current);
  return [...sentIn(settlement)].flatMap(([name, { pass, key, object, refusal }]): Diagnostic[] => {
    if (refusal === undefined) return [];
    const left = withOtherValues.get(name)?.refusal;
    const { errors, message } = left ?? refusal;
    const causes = errors.length > 0 ? describe(errors).join('; ') : message;
    const place = locateResource(pass, key, errors[0]?.path);
    const { schema } = settlement.setup.world.typeOf(object);
    const fix = refusalAdvice({ refusal: left ?? refusal, object, schema })?.fix;
    return [
      left
        ? {
            code: 'invalid-resource',
            severity: 'error',
            message: `A cluster refuses the resource "${name}": ${causes}`,
            ...(fix && { fix }),
            ...place,
          }
        : {
            code: 'mock-refused',
            severity: 'warning',
            message: `The resource "${name}" is left out, because its schema refuses a value that Crosscheck made up: ${causes}`,
            fix: mockAdvice(experiment.substitutes),
            ...place,
          },
    ];
  });
}

/** A field may be wrong only because it is made from an output that a real provider has, and the mock has not. */
async function supplyAbsentValues(experiment: MockExperiment): Promise<void> {
  for (const candidates of absentOutputs(experiment.current)) {
    const before = sentIn(experiment.current);
    const suspects = refusedFields(before);
    for (const candidate of suspects.length > 0 ? candidates : []) {
      if (await experiment.supply([candidate], (trial) => effectOn(suspects, before, sentIn(trial)))) break;
    }
  }
}

async function removeMockedCauses(experiment: MockExperiment): Promise<void> {
  const { world } = experiment.current.setup;
  for (;;) {
    const probe = await experiment.withAllIn(scrambled);
    if (probe === undefined) return;
    const [before, probed] = [sentIn(experiment.current), sentIn(probe)];
    // A value that stays the same when every made-up one changes is the user's own.
    // An empty one is still suspect: it may come from searching a made-up id for something that a real one has.
    const suspects = refusedFields(before).filter(
      (field) => !valueOf(field, before) || !jsonEqual(valueOf(field, before), valueOf(field, probed)),
    );
    const hints = suspects.flatMap(({ resource, path }) =>
      hintsInSchema(schemaAt(world.typeOf(before.get(resource)?.object ?? {}).schema, path)),
    );
    if (suspects.length === 0 || !(await experiment.vary(hints, (trial) => effectOn(suspects, before, sentIn(trial)))))
      return;
  }
}

function effectOn(suspects: readonly RefusedField[], before: SentResources, after: SentResources): Effect {
  const isRefusedIn = (sent: SentResources, { resource, path }: RefusedField): boolean =>
    sent.get(resource)?.refusal?.errors.some((error) => jsonEqual(error.path, path)) === true;
  // The server stops at some errors, so a new one counts against the trial only if the trial changed that field.
  const isBroken = (field: RefusedField): boolean =>
    before.has(field.resource) &&
    !isRefusedIn(before, field) &&
    !jsonEqual(valueOf(field, before), valueOf(field, after));
  if ([...before.keys()].some((name) => !after.has(name)) || refusedFields(after).some(isBroken)) return 'worse';
  return suspects.every((field) => isRefusedIn(after, field)) ? 'same' : 'gone';
}

function sentIn({ live }: Settlement): SentResources {
  return new Map(
    compositesIn(live).flatMap(({ lastPass: pass }) =>
      Object.entries(pass.reconciliation.result?.resources ?? {}).map(
        ([key, object]) => [pass.prefix + key, { pass, key, object, refusal: pass.refusals.get(key) }] as const,
      ),
    ),
  );
}

function refusedFields(sent: SentResources): RefusedField[] {
  return [...sent].flatMap(([resource, { refusal }]) => refusal?.errors.map(({ path }) => ({ resource, path })) ?? []);
}

function valueOf({ resource, path }: RefusedField, sent: SentResources): Json | undefined {
  return fieldAt(sent.get(resource)?.object, path);
}
