import type { Config } from '../config/schema.ts';
import { diagnoseRender } from '../diagnostics/diagnose-render.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { diagnosticOfFailure, failureOf, withExcerpt } from '../diagnostics/failure.ts';
import type { Composition } from '../engine/composition.ts';
import { withStableConditions } from '../engine/conditions.ts';
import { type GivenXr, layoutOf, withLiveIdentity } from '../engine/given-xr.ts';
import { ObjectStore } from '../engine/object-store.ts';
import { checkObserved } from '../engine/observed-input.ts';
import { type ReconcileInput, type RenderResult, reconcile } from '../engine/reconcile.ts';
import type { Runtime } from '../engine/runtime.ts';
import type { Failure, StepTrace } from '../engine/trace.ts';
import { type JsonObject, mapValues } from '../manifests/json.ts';
import { type ObjectRef, refTo } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { FileReader } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';

/** The inputs of one render, as the user wrote them. */
export interface RenderRequest {
  readonly given: GivenXr;
  readonly composition: Composition;
  readonly observed: readonly Manifest[];
  /** Required resources, then credential Secrets. */
  readonly resources: readonly JsonObject[];
  /** OpenAPI v3 documents. */
  readonly schemas: readonly JsonObject[];
  readonly context: JsonObject;
  readonly silence?: Config['silence'];
}

/** Plain data. It has either a result or a failure. */
export interface RenderReport {
  readonly subject?: ObjectRef & { readonly composition: string };
  readonly result?: RenderResult;
  readonly failure?: Failure;
  readonly trace: readonly StepTrace[];
  readonly diagnostics: readonly Diagnostic[];
}

type Sources = Pick<FileReader, 'get'>;

/** One reconcile, with its diagnostics. `sources` has the text of the files that the request came from. */
export async function render(request: RenderRequest, runtime: Runtime, sources: Sources): Promise<RenderReport> {
  const { composition } = request;
  const subject = { ...refTo(request.given.manifest.object), composition: composition.name };
  let input: ReconcileInput;
  try {
    input = reconcileInputOf(request);
  } catch (error) {
    return { subject, ...refusal(error, sources) };
  }
  const reconciliation = await reconcile(input, runtime);
  const { result, failure, trace } = reconciliation;
  const evidence = { input, reconciliation };
  let advice = diagnoseRender(evidence, request.observed);
  if (request.silence) advice = (await import('../config/silence.ts')).unsilenced(advice, request.silence);
  const diagnostics = [...(failure ? [diagnosticOfFailure(failure, evidence)] : []), ...advice];
  return {
    subject,
    ...(result && { result: stabilised(result) }),
    ...(failure && { failure }),
    trace,
    diagnostics: diagnostics.map((diagnostic) => withExcerpt(diagnostic, sources)),
  };
}

/** The report of a render whose inputs were refused. Any other error is a defect, and is thrown on. */
export function refusal(error: unknown, sources: Sources): RenderReport {
  if (!(error instanceof InputError)) throw error;
  const failure = failureOf(error);
  return { failure, trace: [], diagnostics: [withExcerpt(diagnosticOfFailure(failure), sources)] };
}

function reconcileInputOf({
  given,
  composition,
  resources,
  schemas,
  context,
  ...request
}: RenderRequest): ReconcileInput {
  const observed = request.observed.map(({ object }) => object);
  // A claim's XR has a name and uid that only its cluster knows.
  const { composite } = given.isClaim ? withLiveIdentity(given, observed) : given;
  checkObserved(composite, request.observed);
  return {
    composite,
    layout: layoutOf(given, composition),
    composition,
    observed,
    store: new ObjectStore(resources),
    schemas,
    context,
  };
}

function stabilised(result: RenderResult): RenderResult {
  return {
    ...result,
    composite: withStableConditions(result.composite),
    resources: mapValues(result.resources, withStableConditions),
  };
}
