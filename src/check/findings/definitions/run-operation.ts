import { readComposition, type Step } from '../../../engine/composition.ts';
import type { FunctionSettings } from '../../../engine/pipeline/function-settings.ts';
import { runPipeline } from '../../../engine/pipeline/pipeline.ts';
import type { Failure } from '../../../engine/pipeline/trace.ts';
import { ObjectStore } from '../../../engine/reconcile/object-store.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { type JsonObject, mapValues, objectAt, stringAt } from '../../../manifests/json.ts';
import { displayName, identityOf, nameOf, namespaceOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { XrInputs } from '../../../repository/xr-inputs.ts';
import { InputError } from '../../../support/errors.ts';
import { pipelineHolderIn } from './pipelines.ts';

const WATCHED = 'ops.crossplane.io/watched-resource';

export type OperationRun =
  | { readonly outcome: 'ran'; readonly applied: readonly JsonObject[] }
  /** `readCluster` means that it was given objects from the repository, which may lack what live ones have. */
  | { readonly outcome: 'failed'; readonly failure: Failure; readonly readCluster: boolean }
  | { readonly outcome: 'unknown'; readonly reason: string };

/** Runs the Operation that `inputs` has in place of an XR. A WatchOperation runs for each object that it watches. */
export async function runOperation(inputs: XrInputs, settings: FunctionSettings): Promise<OperationRun> {
  const { xr: operation } = inputs.choice;
  const watch = objectAt(operation.object, 'spec', 'watch');
  const watched = watch && inputs.select(watchSelector(watch)).map(({ object }) => object);
  if (watched?.length === 0)
    return { outcome: 'unknown', reason: `the repository has no ${stringAt(watch, 'kind')} that it watches` };
  const applied: JsonObject[] = [];
  try {
    for (const subject of watched ?? [undefined]) {
      const run = await runOnce(inputs, settings, subject);
      if (run.outcome !== 'ran') return run;
      applied.push(...run.applied);
    }
  } catch (error) {
    if (error instanceof InputError) return { outcome: 'unknown', reason: 'its pipeline is malformed' };
    throw error;
  }
  return { outcome: 'ran', applied };
}

async function runOnce(inputs: XrInputs, settings: FunctionSettings, watched?: JsonObject): Promise<OperationRun> {
  const { xr: operation } = inputs.choice;
  const pipeline = readComposition(pipelineHolder(operation));
  let readCluster = false;
  const store = new ObjectStore([], {
    select(selector) {
      readCluster = true;
      return inputs.select(selector).map(({ object }) => object);
    },
  });
  const { trace, failure, desired } = await runPipeline(
    {
      steps: pipeline.steps.map((step) => (watched ? withWatched(step, watched) : step)),
      observed: {},
      context: {},
      cluster: { store, schemas: inputs.schemas },
      seed: identityOf(operation.object),
    },
    {
      settings,
      callEndpoint: () => Promise.reject(new Error('Operations are run only with built-in functions')),
      ...inputs.functionsOf(pipeline),
    },
  );
  const [unmet] = trace.flatMap((step) => step.unmet ?? []);
  if (unmet) return { outcome: 'unknown', reason: `the repository has no ${unmet.kind} that it asks for` };
  if (failure?.kind === 'failed') return { outcome: 'failed', failure, readCluster };
  if (failure) return { outcome: 'unknown', reason: `Crosscheck cannot run its step "${trace.at(-1)?.step}"` };
  return { outcome: 'ran', applied: Object.values(desired?.resources ?? {}).map(({ resource }) => resource ?? {}) };
}

/** The part that is written like a Composition, still able to find its lines. */
function pipelineHolder({ object, file, source }: Manifest): Manifest {
  const path = pipelineHolderIn(object);
  return {
    object: { ...objectAt(object, ...path), metadata: { name: displayName(object) } },
    file,
    ...(source && { source: { ...source, path: [...source.path, ...path] } }),
  };
}

function watchSelector(watch: JsonObject): ResourceSelector {
  const labels = objectAt(watch, 'matchLabels') ?? {};
  return {
    apiVersion: stringAt(watch, 'apiVersion'),
    kind: stringAt(watch, 'kind'),
    namespace: stringAt(watch, 'namespace'),
    matchLabels: { labels: mapValues(labels, (value) => stringAt(value)) },
  };
}

function withWatched(step: Step, watched: JsonObject): Step {
  const selector = {
    apiVersion: stringAt(watched, 'apiVersion'),
    kind: stringAt(watched, 'kind'),
    namespace: namespaceOf(watched),
    matchName: nameOf(watched),
  };
  return { ...step, requiredResources: { ...step.requiredResources, [WATCHED]: selector } };
}
