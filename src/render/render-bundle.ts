import { readConfig, withBundleSettings } from '../config/config.ts';
import type { Matcher } from '../config/name-matcher.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { FIRST_RECONCILE } from '../diagnostics/rules/fails-on-first-reconcile.ts';
import type { JsonObject } from '../manifests/json.ts';
import { displayName } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { classify, parseFiles } from '../repository/documents/documents.ts';
import { isRenderOutput } from '../repository/documents/non-inputs.ts';
import { Downloads } from '../repository/downloads.ts';
import { Revision } from '../repository/revision.ts';
import { XrInputs } from '../repository/xr-inputs.ts';
import type { Bundle } from '../support/bundle.ts';
import { listed } from '../support/text.ts';
import { choose } from './choose.ts';
import { type Foresight, foresee, NO_FORESIGHT } from './foresee.ts';
import { type RenderHost, type RenderReport, type RenderRequest, refusal, render, requestOf } from './render.ts';
import { type NestedReport, renderNested } from './render-nested.ts';
import { isForOtherProgram, looksLikeTemplate } from './unread-files.ts';

export interface RenderOptions extends RenderHost {
  readonly context?: JsonObject | undefined;
  /** `Kind/name` or `Kind/namespace/name`, where the bundle has several XRs. */
  readonly xr?: string | undefined;
}

export interface BundleRender {
  readonly report: RenderReport;
  /** Renders the XRs that it composes. */
  nested(): Promise<NestedReport[]>;
  foresee(): Promise<Foresight>;
}

/** Failures that come of leaving a file out, which was then a manifest after all. */
const FOR_LACK_OF_MANIFEST = new Set(['no-xr', 'missing-credential', FIRST_RECONCILE]);

/** Renders the one XR of a bundle. A user's mistake is a report with a failure, never an exception. */
export async function renderBundle(bundle: Bundle, options: RenderOptions): Promise<BundleRender> {
  const rendered = await renderWith(bundle, () => true, options);
  const blamed = rendered.report.failure?.location?.file;
  if (blamed === undefined || rendered.report.trace.length > 0 || !looksLikeTemplate(blamed, bundle)) return rendered;
  const retried = await renderWith(bundle, (file) => !looksLikeTemplate(file, bundle), options);
  const { failure, trace, diagnostics } = retried.report;
  const isBroken = failure ? !FOR_LACK_OF_MANIFEST.has(diagnostics[0]?.code ?? '') : trace.length === 0;
  return isBroken ? retried : rendered;
}

async function renderWith(
  bundle: Bundle,
  isManifest: Matcher,
  { xr, context, ...callers }: RenderOptions,
): Promise<BundleRender> {
  try {
    const { request, leftOut } = await loadRequest(bundle, isManifest, xr, context);
    const host = { ...callers, settings: withBundleSettings(callers.settings, request.inputs.revision.config) };
    const report = await render(request, host, bundle);
    return {
      report: { ...report, diagnostics: [...report.diagnostics, ...warningOf(leftOut)] },
      nested: () => renderNested(request, report, host, bundle),
      foresee: () => foresee(request, report, host, bundle),
    };
  } catch (error) {
    return {
      report: await refusal(error, bundle),
      nested: () => Promise.resolve([]),
      foresee: () => Promise.resolve(NO_FORESIGHT),
    };
  }
}

function warningOf(leftOut: readonly string[]): Diagnostic[] {
  if (leftOut.length === 0) return [];
  const message = `Left out, as not YAML and with no sign of a manifest: ${listed(leftOut)}.`;
  return [{ code: 'invalid-yaml', severity: 'warning', message }];
}

async function loadRequest(
  bundle: Bundle,
  isManifest: Matcher,
  wanted: string | undefined,
  context: JsonObject | undefined,
): Promise<{ request: RenderRequest; leftOut: string[] }> {
  const config = await readConfig(bundle);
  const keepsOutputs = (xrs: readonly Manifest[]): boolean =>
    xrs.filter(({ object }) => wanted === undefined || displayName(object) === wanted).every(isRenderOutput);
  // Whatever was sent is wanted, so the `paths` of the settings play no part.
  const documents = classify(bundle, config, parseFiles(bundle, isManifest), { keepsOutputs });
  const { xr, composition } = documents.byRole;
  const isComplete = xr.length > 0 && composition.length > 0;
  const unreadable = [...documents.unreadable];
  const culprit =
    unreadable.find(([file]) => !isForOtherProgram(file, bundle)) ?? (isComplete ? undefined : unreadable[0]);
  if (culprit) throw culprit[1];

  const revision = new Revision({ files: bundle, config, downloads: new Downloads() }, documents);
  const choice = choose(revision, wanted);
  return {
    request: requestOf(new XrInputs(revision, choice), choice.composition, context),
    leftOut: [...documents.unreadable.keys()],
  };
}
