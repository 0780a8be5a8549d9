import type { Miss } from '../../languages/kcl/runtime/run.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { Fatal, failWith } from '../fatal.ts';
import { type FunctionHost, silenced } from '../function.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { kcl } from '../releases/kcl.ts';
import { missesChange } from '../releases/missed-change.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { respondTo } from '../response.ts';
import { hasKindOfXr, hasSpecOrMetadata } from '../summary.ts';
import { META_API_VERSION } from './api-version.ts';
import { evaluate } from './evaluate.ts';
import { inputShape, type Spec } from './input.ts';
import { inspect } from './inspect.ts';
import { Meta } from './meta.ts';
import { pathsOfMisses } from './misses.ts';
import { objectsIn } from './objects.ts';
import { optionsFor } from './options.ts';
import { SOURCE } from './source.ts';
import { Desired, takeKey } from './state.ts';
import { applyObjects } from './targets.ts';

/** A program is kept under its step's spec, which a project's function does not have. */
const NO_SPEC: Spec = {};

/** function-kcl: runs a KCL program, and applies the objects that it prints to the desired state. */
export function run(request: RunFunctionRequest, host: FunctionHost): RunFunctionResponse {
  let response = respondTo(request);
  try {
    const spec = readSpec(request, host);
    host.note({ kind: 'inspectable', inspect: (other, chance) => inspect(other, spec, silenced(host, chance)) });
    missesChange(host, kcl.changes.earliest, SOURCE);
    const desired = new Desired(request);
    const meta = new Meta(host);
    const misses: Miss[] = [];
    let usesChance = false;
    let options: JsonObject = {};
    const documents = evaluate(spec, () => (options = optionsFor(request, spec, desired.composite, host)), host, {
      onChance: () => (usesChance = true),
      onMiss: (miss) => misses.push(miss),
    });
    if (documents.length > 1 && documents.includes(null)) missesChange(host, kcl.changes.nullDocuments, SOURCE);
    const objects = objectsIn(documents);
    applyObjects(objects, spec, desired, meta, host);
    const summary = {
      usesChance,
      absent: () => pathsOfMisses(misses, options).map(({ path }) => path),
      mayRepeatKey: () => new Set(objects.map((object) => takeKey(object).key)).size < objects.length,
      mayWriteBesideStatus: () =>
        objects.some((object) => (spec.target === 'XR' || hasKindOfXr(object, request)) && hasSpecOrMetadata(object)),
      instructions: objects.filter(({ apiVersion }) => apiVersion === META_API_VERSION),
    };
    host.note({ kind: 'summary', summary });
    const asked = meta.respond(request.context);
    response = { ...response, ...asked.response };
    if (asked.failure !== undefined) throw new Fatal(asked.failure, SOURCE);
    return { ...response, desired: desired.toState() };
  } catch (error) {
    return failWith(response, error, host);
  }
}

function readSpec(request: RunFunctionRequest, host: FunctionHost): Spec {
  const { value, failure } = decodeAsPinned(inputShape, request.input, kcl, host);
  if (!failure) return value.spec ?? NO_SPEC;
  throw new Fatal(`cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`, { path: failure.path });
}
