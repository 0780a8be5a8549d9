import { diagnoseRender } from '../diagnostics/diagnose-render.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type * as failures from '../diagnostics/failure.ts';
import { withExcerpt } from '../diagnostics/with-excerpt.ts';
import type { Composition } from '../engine/composition.ts';
import { withStableConditions } from '../engine/conditions.ts';
import { type GivenXr, layoutOf, withLiveIdentity } from '../engine/given-xr.ts';
import { checkObserved } from '../engine/observed-input.ts';
import type { Runtime } from '../engine/pipeline/runtime.ts';
import type { Failure, StepTrace } from '../engine/pipeline/trace.ts';
import { type ReconcileInput, type RenderResult, reconcile } from '../engine/reconcile/reconcile.ts';
import { type JsonObject, mapValues } from '../manifests/json.ts';
import { identityOf, type ObjectRef, refTo } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { type Downloader, noDownloads } from '../repository/downloads.ts';
import type { Functions, XrInputs } from '../repository/xr-inputs.ts';
import type { FileReader } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { asComposed } from './as-composed.ts';
import { openModels } from './open-models.ts';

/** The inputs of one render. */
export interface RenderRequest {
  /** Where it finds all that is not named here. */
  readonly inputs: XrInputs<FileReader>;
  readonly given: GivenXr;
  readonly composition: Composition;
  readonly functions: Functions;
  readonly observed: readonly Manifest[];
  readonly context: JsonObject;
}

/** What a render needs from the process around it. */
export interface RenderHost extends Pick<Runtime, 'settings' | 'callEndpoint' | 'guard'> {
  readonly download?: Downloader | undefined;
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

/** For the XR of some inputs, through one Composition. `context` is laid over that of the settings. Throws an `InputError`. */
export function requestOf(inputs: XrInputs<FileReader>, written: Manifest, context: JsonObject = {}): RenderRequest {
  const { xr, observed } = inputs.choice;
  const composition = inputs.compositionOf(written);
  const given = asComposed(inputs.givenXrOf(xr), [written]);
  return {
    inputs,
    given,
    composition,
    functions: inputs.functionsOf(composition),
    // The output of an earlier render is often given as observed, and starts with the XR.
    observed: observed.filter(({ object }) => identityOf(object) !== identityOf(given.composite)),
    context: { ...inputs.context, ...context },
  };
}

/** One reconcile, with its diagnostics. `sources` has the text of the files that the request came from. */
export function render(request: RenderRequest, host: RenderHost, sources: Sources): Promise<RenderReport> {
  const { download = noDownloads, ...callers } = host;
  const runtime = { ...callers, ...request.functions };
  return request.inputs.revision.repository.downloads.complete(download, () => renderOnce(request, runtime, sources));
}

async function renderOnce(request: RenderRequest, runtime: Runtime, sources: Sources): Promise<RenderReport> {
  const { composition } = request;
  const subject = { ...refTo(request.given.manifest.object), composition: composition.name };
  let input: ReconcileInput;
  try {
    input = reconcileInputOf(request);
  } catch (error) {
    return { subject, ...(await refusal(error, sources)) };
  }
  const reconciliation = await reconcile(input, runtime);
  const { result, failure, trace } = reconciliation;
  const evidence = { input, reconciliation };
  let advice = [...(await diagnoseRender(evidence, request.observed)), ...openModels(request.inputs.models.openKinds)];
  const { silence } = request.inputs.revision.config;
  if (silence) advice = (await import('../config/silence.ts')).unsilenced(advice, silence);
  const diagnostics = [...(failure ? [(await loadFailures()).diagnosticOfFailure(failure, evidence)] : []), ...advice];
  return {
    subject,
    ...(result && { result: stabilised(result) }),
    ...(failure && { failure }),
    trace,
    diagnostics: diagnostics.map((diagnostic) => withExcerpt(diagnostic, sources)),
  };
}

/** The advice on failures is large, and a render that succeeds does not wait for it to load. */
const loadFailures = (): Promise<typeof failures> => import('../diagnostics/failure.ts');

/** The report of a render whose inputs were refused. Any other error is a defect, and is thrown on. */
export async function refusal(error: unknown, sources: Sources): Promise<RenderReport> {
  if (!(error instanceof InputError)) throw error;
  const { diagnosticOfFailure, failureOf } = await loadFailures();
  const failure = failureOf(error);
  return { failure, trace: [], diagnostics: [withExcerpt(diagnosticOfFailure(failure), sources)] };
}

function reconcileInputOf({ inputs, given, composition, context, ...request }: RenderRequest): ReconcileInput {
  const observed = request.observed.map(({ object }) => object);
  // A claim's XR has a name and uid that only its cluster knows.
  const { composite } = given.isClaim ? withLiveIdentity(given, observed) : given;
  checkObserved(composite, request.observed);
  return {
    composite,
    layout: layoutOf(given, composition),
    secretKeys: given.definition?.secretKeys,
    composition,
    observed,
    store: { select: (selector) => inputs.select(selector).map(({ object }) => object) },
    schemas: inputs.schemas,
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
