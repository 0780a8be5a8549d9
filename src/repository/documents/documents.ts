import { CONFIG_FILE } from '../../config/config.ts';
import type { Matcher } from '../../config/name-matcher.ts';
import type { Config } from '../../config/schema.ts';
import { type Inventory, isManifestFile, takeInventory } from '../../engine/roles.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { type Manifest, readManifests } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { withDeferredSchemas } from './deferred-schemas.ts';
import { isRenderOutput, nonInputs } from './non-inputs.ts';
import { samplesAmong } from './samples.ts';

/** Each manifest file of a bundle, as its documents or as the reason why it has none. */
export type ParsedFiles = ReadonlyMap<string, readonly Manifest[] | InputError>;

export interface Documents extends Inventory {
  /** Input files that do not parse. */
  readonly unreadable: ReadonlyMap<string, InputError>;
  /** Files that are no input, and why. */
  readonly skipped: ReadonlyMap<string, string>;
  /** Documents that only look like an XR or its resources, and why. */
  readonly samples: ReadonlyMap<Manifest, string>;
}

/**
 * A file that is the same in the `other` revision is not parsed again, so both share its documents and what is compiled
 * from them.
 */
export function parseFiles(
  bundle: Bundle,
  isWanted: Matcher,
  other?: { bundle: Bundle; parsed: ParsedFiles },
): ParsedFiles {
  const files = [...bundle.keys()].filter((file) => isManifestFile(file) && file !== CONFIG_FILE && isWanted(file));
  return new Map(
    files.sort(compareBytewise).map((file) => {
      const text = bundle.get(file) ?? '';
      const known = other?.bundle.get(file) === text ? other.parsed.get(file) : undefined;
      return [file, known ?? parse(file, text)];
    }),
  );
}

function parse(file: string, text: string): readonly Manifest[] | InputError {
  try {
    return readManifests(file, text, withDeferredSchemas);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export function manifestsIn(parsed: ParsedFiles): Manifest[] {
  return [...parsed.values()].flatMap((content) => (content instanceof InputError ? [] : content));
}

export interface Classification {
  /** Kinds that count as XRs although these files do not define them, as when a change removes a Composition. */
  readonly xrKinds?: Iterable<string>;
  /** Whether XRs that look like the output of a render are inputs all the same, as when there is no other to render. */
  readonly keepsOutputs?: (xrs: readonly Manifest[]) => boolean;
  /** Whether samples and templates of XRs are left out. A render is given only what is meant to be rendered. */
  readonly dropsSamples?: boolean;
}

/** Gives each document its role, and leaves out the files that are no input. */
export function classify(
  bundle: Bundle,
  config: Config,
  parsed: ParsedFiles,
  { xrKinds = [], keepsOutputs, dropsSamples }: Classification = {},
): Documents {
  const all = manifestsIn(parsed);
  const whyNoInput = nonInputs(all, bundle, config);
  const skipped = new Map<string, string>();
  const unreadable = new Map<string, InputError>();
  for (const [file, content] of parsed) {
    const reason = whyNoInput(file);
    if (reason !== undefined) skipped.set(file, reason);
    else if (content instanceof InputError) unreadable.set(file, content);
  }
  const samples = new Map<Manifest, string>();
  const inventory = (): Inventory =>
    takeInventory(
      all.filter((manifest) => !skipped.has(manifest.file) && !samples.has(manifest)),
      xrKinds,
    );
  const first = inventory();
  const outputs = keepsOutputs?.(first.byRole.xr) ? [] : first.byRole.xr.filter(isRenderOutput);
  for (const { file } of outputs)
    skipped.set(file, 'the output of a render: its XR has conditions but no resourceVersion');
  const whySample = samplesAmong(all);
  for (const manifest of dropsSamples ? [...first.byRole.xr, ...first.byRole.observed] : []) {
    const reason = skipped.has(manifest.file) ? undefined : whySample(manifest);
    if (reason !== undefined) samples.set(manifest, reason);
  }
  return { ...(outputs.length + samples.size > 0 ? inventory() : first), unreadable, skipped, samples };
}
