import { CONFIG_FILE, readConfig, withBundleSettings } from '../config/config.ts';
import type { Config } from '../config/schema.ts';
import { readComposition } from '../engine/composition.ts';
import { readDefinition } from '../engine/definition.ts';
import type { EndpointCaller, FunctionSettings } from '../engine/function-settings.ts';
import { readGivenXr } from '../engine/given-xr.ts';
import { definedKinds, type Inventory, isManifestFile, takeInventory } from '../engine/roles.ts';
import type { Runtime } from '../engine/runtime.ts';
import { selectCompositions } from '../engine/select-composition.ts';
import { compareBytewise, type JsonObject, jsonEqual } from '../manifests/json.ts';
import { displayName, groupKindOf, kindOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest, readManifests } from '../manifests/manifest.ts';
import { CompositionCode } from '../repository/code/composition-code.ts';
import { FunctionIndex } from '../repository/code/function-index.ts';
import { templateFolders } from '../repository/documents/template-folders.ts';
import { type Downloader, Downloads, noDownloads } from '../repository/downloads.ts';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { listed } from '../support/text.ts';
import { type RenderReport, type RenderRequest, refusal, render } from './render.ts';

export interface RenderOptions {
  readonly settings: FunctionSettings;
  readonly callEndpoint: EndpointCaller;
  readonly download?: Downloader | undefined;
  readonly context?: JsonObject | undefined;
  /** `Kind/name` or `Kind/namespace/name`, where the bundle has several XRs. */
  readonly xr?: string | undefined;
  /** An XR that another composes, to render in place of the bundle's own. It has nothing observed. */
  readonly composed?: JsonObject | undefined;
}

/** Renders the one XR of a bundle. A user's mistake is a report with a failure, never an exception. */
export async function renderBundle(bundle: Bundle, options: RenderOptions): Promise<RenderReport> {
  try {
    const config = await readConfig(bundle);
    const inventory = takeInventory(manifestsOf(bundle, config));
    const request = requestOf(inventory, options, { ...config.context, ...options.context });
    const downloads = new Downloads();
    const code = new CompositionCode(request.composition, { files: bundle, config, downloads });
    const functions = new FunctionIndex(inventory.byRole, bundle);
    const anchors = [request.given.manifest.file, request.composition.manifest.file];
    const runtime: Runtime = {
      settings: withBundleSettings(options.settings, config),
      callEndpoint: options.callEndpoint,
      ...code.functions((name) => functions.named(name, anchors)),
    };
    return await downloads.complete(options.download ?? noDownloads, () =>
      render({ ...request, composition: code.composition, silence: config.silence }, runtime, bundle),
    );
  } catch (error) {
    return refusal(error, bundle);
  }
}

/** The kinds of XR that a bundle has a Composition for. */
export async function composedKindsIn(bundle: Bundle): Promise<ReadonlySet<string>> {
  return takeInventory(manifestsOf(bundle, await readConfig(bundle))).composedKinds;
}

function manifestsOf(bundle: Bundle, config: Config): Manifest[] {
  const manifests: Manifest[] = [];
  const unreadable = new Map<string, InputError>();
  for (const [file, text] of [...bundle].sort(([left], [right]) => compareBytewise(left, right))) {
    if (!isManifestFile(file) || file === CONFIG_FILE) continue;
    try {
      for (const manifest of readManifests(file, text)) manifests.push(manifest);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadable.set(file, error);
    }
  }
  const isTemplate = templateFolders(manifests, [config]);
  for (const [file, error] of unreadable) if (!isTemplate(file)) throw error;
  return manifests.filter(({ file }) => !isTemplate(file));
}

function requestOf(inventory: Inventory, options: RenderOptions, context: JsonObject): RenderRequest {
  const { byRole, composedKinds } = inventory;
  const chosen = chooseXr(inventory, options.xr);
  const xr = options.composed ? { object: options.composed, file: chosen.file } : chosen;
  const xrd = theOnly(
    byRole.xrd.filter(({ object }) => definedKinds(object).includes(groupKindOf(xr.object))),
    `XRDs define ${kindOf(xr.object)}`,
    'Send only one.',
  );
  const given = readGivenXr(xr, xrd && readDefinition(xrd), composedKinds);
  const composition = theOnly(
    selectCompositions(given, byRole.composition),
    `Compositions fit ${displayName(xr.object)}, and a cluster would pick one at random`,
    'Send only one, or give the XR a compositionRef.',
  );
  const objectsOf = (manifests: readonly Manifest[]): JsonObject[] => manifests.map(({ object }) => object);
  return {
    given,
    composition: readComposition(composition),
    observed: options.composed ? [] : byRole.observed,
    resources: objectsOf([...byRole.xr.filter((other) => other !== xr), ...byRole.crd, ...byRole.required]),
    schemas: objectsOf(byRole.openapi),
    context,
  };
}

function chooseXr({ byRole }: Inventory, wanted: string | undefined): Manifest {
  const candidates = byRole.xr.filter(({ object }) => wanted === undefined || displayName(object) === wanted);
  const xr = theOnly(
    candidates,
    'XRs or claims could be rendered',
    'Send only one, or name one with "xr", as Kind/name or Kind/namespace/name.',
  );
  if (xr) return xr;
  if (wanted !== undefined)
    throw new InputError('no-xr', `no XR or claim is ${wanted}. There are: ${places(byRole.xr) || 'none'}.`);

  const [composition] = byRole.composition;
  const [other] = byRole.required;
  if (composition === undefined) {
    const message = 'there is no Composition among the .yaml, .yml and .json files. Send one together with the XR.';
    throw new InputError('no-composition', message, other && locate(other));
  }
  const composed = groupKindOf(readComposition(composition).composes);
  const found = other ? ` The other documents are ${places(byRole.required)}.` : '';
  throw new InputError(
    'no-xr',
    `there is no ${composed} to render.${found} Send an XR whose apiVersion and kind match this Composition, or a claim with its XRD.`,
    locate(composition, ['spec', 'compositeTypeRef']),
  );
}

/** Copies of one document count once. */
function theOnly<Found extends readonly Manifest[]>(found: Found, problem: string, fix: string): Found[0] {
  const [first] = found;
  const rival = found.find(({ object }) => !jsonEqual(object, first?.object));
  if (rival)
    throw new InputError('ambiguous-input', `${found.length} ${problem}: ${places(found)}. ${fix}`, locate(rival));
  return first as Found[0];
}

function places(manifests: readonly Manifest[]): string {
  return listed(manifests.map((manifest) => `${displayName(manifest.object)} (${formatLocation(locate(manifest))})`));
}
