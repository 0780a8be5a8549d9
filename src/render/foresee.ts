import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { objectIn } from '../diagnostics/inspect.ts';
import { onFirstReconcile } from '../diagnostics/rules/fails-on-first-reconcile.ts';
import { lostItems } from '../diagnostics/rules/list-replaced-on-apply.ts';
import { withExcerpt } from '../diagnostics/with-excerpt.ts';
import { RUN } from '../engine/pipeline/trace.ts';
import { applyOverSeed, endpointOf } from '../engine/settle/apply-resource.ts';
import { without } from '../manifests/json.ts';
import { locate } from '../manifests/manifest.ts';
import { knownTypeOf } from '../repository/resource-type.ts';
import type { Bundle } from '../support/bundle.ts';
import { type RenderHost, type RenderReport, type RenderRequest, render } from './render.ts';
import { type NestedReport, renderNested } from './render-nested.ts';

/** Nested XRs can multiply with each level, and must not take a render that succeeded past its time limit. */
const MAX_NESTED_XRS = 200;

const TOO_MANY_NESTED: Diagnostic = {
  code: 'unsupported',
  severity: 'warning',
  message: `Only the first ${MAX_NESTED_XRS} nested XRs were rendered to look for mistakes.`,
  fix: 'Run a check, which renders them all.',
};

export interface Foresight {
  /** Those that the render does not have already. */
  readonly diagnostics: readonly Diagnostic[];
  /** The further renders that they quote, whose secrets must be masked too. */
  readonly reports: readonly RenderReport[];
}

export const NO_FORESIGHT: Foresight = { diagnostics: [], reports: [] };

/** What goes wrong around a reconcile that succeeded: before it, when it is applied, and in the XRs that it composes. */
export async function foresee(
  request: RenderRequest,
  report: RenderReport,
  host: RenderHost,
  bundle: Bundle,
): Promise<Foresight> {
  if (!report.result) return NO_FORESIGHT;
  const asNew = asNewXr(request);
  const first = asNew ? [await render(asNew, host, bundle)] : [];
  const nested = await renderNested(request, report, host, bundle, MAX_NESTED_XRS + 1);
  const diagnostics = [
    ...lackOfSteps(request).map((diagnostic) => withExcerpt(diagnostic, bundle)),
    ...first.flatMap(firstReconcileFailure),
    ...(await replacedLists(request, report)).map((diagnostic) => withExcerpt(diagnostic, bundle)),
    ...nestedDiagnostics(nested.slice(0, MAX_NESTED_XRS), report),
    ...(nested.length > MAX_NESTED_XRS ? [TOO_MANY_NESTED] : []),
  ];
  return { diagnostics, reports: [...first, ...nested.map((below) => below.report)] };
}

/** An empty pipeline renders, with no resources. */
function lackOfSteps({ composition: { name, steps, legacy, manifest } }: RenderRequest): Diagnostic[] {
  if (steps.length > 0 || legacy) return [];
  return [
    {
      code: 'invalid-composition',
      severity: 'error',
      message: `Composition "${name}" has no steps in spec.pipeline, so a cluster refuses it.`,
      fix: 'Add a step, or check the indentation of "pipeline".',
      ...locate(manifest, ['spec', 'pipeline']),
    },
  ];
}

/** Nothing if the XR is new already. */
function asNewXr(request: RenderRequest): RenderRequest | undefined {
  const { given, observed } = request;
  if (observed.length === 0 && given.composite.status === undefined) return undefined;
  return { ...request, observed: [], given: { ...given, composite: without(given.composite, 'status') } };
}

function firstReconcileFailure({ failure, diagnostics: [ofFailure] }: RenderReport): Diagnostic[] {
  return failure?.code === 'fatal-result' && ofFailure ? [onFirstReconcile(ofFailure)] : [];
}

async function replacedLists({ inputs }: RenderRequest, { result, trace }: RenderReport): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const [key, desired] of Object.entries(result?.resources ?? {})) {
    const observed = objectIn(trace[0]?.[RUN].request.observed, key);
    if (observed === undefined) continue;
    const type = knownTypeOf(desired, inputs) ?? {};
    const outcome = applyOverSeed(await endpointOf(type), observed, desired);
    if (outcome.refusal) continue;
    const stored = outcome.stored.object;

    found.push(...lostItems({ name: key, key, trace, observed, desired, stored, schema: type.schema }));
  }
  const { silence } = inputs.revision.config;
  return silence ? (await import('../config/silence.ts')).unsilenced(found, silence) : found;
}

/** Each mistake once, however many XRs share it. An XR that the files are not enough to run is not known to fail. */
function nestedDiagnostics(nested: readonly NestedReport[], root: RenderReport): Diagnostic[] {
  const identityOf = ({ code, file, line, message }: Diagnostic): string => JSON.stringify([code, file, line, message]);
  const seen = new Set(root.diagnostics.map(identityOf));
  return nested.flatMap(({ resource, report: { failure, diagnostics } }) => {
    const cannotRun = failure !== undefined && (failure.kind !== 'failed' || failure.code === 'no-composition');
    return diagnostics
      .filter((diagnostic) => !seen.has(identityOf(diagnostic)) && seen.add(identityOf(diagnostic)))
      .map((diagnostic) => ({
        ...diagnostic,
        ...(cannotRun && { severity: 'warning' as const }),
        message: `In the nested XR "${resource}": ${diagnostic.message}`,
      }));
  });
}
