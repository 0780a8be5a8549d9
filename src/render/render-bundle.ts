import { readConfig, withBundleSettings } from '../config/config.ts';
import type { JsonObject } from '../manifests/json.ts';
import { displayName } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { classify, parseFiles } from '../repository/documents/documents.ts';
import { isRenderOutput } from '../repository/documents/non-inputs.ts';
import { Downloads } from '../repository/downloads.ts';
import { Revision } from '../repository/revision.ts';
import { XrInputs } from '../repository/xr-inputs.ts';
import type { Bundle } from '../support/bundle.ts';
import { choose } from './choose.ts';
import { type RenderHost, type RenderReport, type RenderRequest, refusal, render, requestOf } from './render.ts';
import { type NestedReport, renderNested } from './render-nested.ts';

export interface RenderOptions extends RenderHost {
  readonly context?: JsonObject | undefined;
  /** `Kind/name` or `Kind/namespace/name`, where the bundle has several XRs. */
  readonly xr?: string | undefined;
}

export interface BundleRender {
  readonly report: RenderReport;
  /** Renders the XRs that it composes. */
  nested(): Promise<NestedReport[]>;
}

/** Renders the one XR of a bundle. A user's mistake is a report with a failure, never an exception. */
export async function renderBundle(bundle: Bundle, { xr, context, ...callers }: RenderOptions): Promise<BundleRender> {
  try {
    const request = await loadRequest(bundle, xr, context);
    const host = { ...callers, settings: withBundleSettings(callers.settings, request.inputs.revision.config) };
    const report = await render(request, host, bundle);
    return { report, nested: () => renderNested(request, report, host, bundle) };
  } catch (error) {
    return { report: refusal(error, bundle), nested: () => Promise.resolve([]) };
  }
}

async function loadRequest(bundle: Bundle, wanted: string | undefined, context?: JsonObject): Promise<RenderRequest> {
  const config = await readConfig(bundle);
  const keepsOutputs = (xrs: readonly Manifest[]): boolean =>
    xrs.filter(({ object }) => wanted === undefined || displayName(object) === wanted).every(isRenderOutput);
  // Whatever was sent is wanted, so the `paths` of the settings play no part.
  const documents = classify(
    bundle,
    config,
    parseFiles(bundle, () => true),
    { keepsOutputs },
  );
  const [unreadable] = documents.unreadable.values();
  if (unreadable) throw unreadable;

  const revision = new Revision({ files: bundle, config, downloads: new Downloads() }, documents);
  const choice = choose(revision, wanted);
  return requestOf(new XrInputs(revision, choice), choice.composition, context);
}
