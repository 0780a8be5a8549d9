import { composedTypeOf } from '../../engine/composition.ts';
import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { definedKinds, isManifestFile } from '../../engine/roles.ts';
import { type Json, listAt } from '../../manifests/json.ts';
import { groupKindOf, groupOf, type TypeRef } from '../../manifests/kubernetes.ts';
import { manifestsIn, parseFiles } from '../../repository/documents/documents.ts';
import { stringsIn } from '../../secrets/spellings.ts';
import type { Bundle } from '../../support/bundle.ts';

/** What to export for a repository. Its XRs then say which kinds they have composed. */
export interface WantedKinds {
  readonly xrs: readonly TypeRef[];
  /** What functions may ask for. */
  readonly required: readonly TypeRef[];
  readonly readsConnectionDetails: boolean;
}

const ASKS = /(extra|required)[_-]?resources?|requirements|resource_?selector/i;
const ALWAYS_REQUIRED = [
  'EnvironmentConfig.apiextensions.crossplane.io',
  'CompositionRevision.apiextensions.crossplane.io',
  'Lock.pkg.crossplane.io',
];

/**
 * `served` has the cluster's kinds, in their preferred versions. Code is searched and not run, so that a branch which no
 * example takes counts too.
 */
export function wantedKinds(bundle: Bundle, served: readonly TypeRef[]): WantedKinds {
  const objects = manifestsIn(parseFiles(bundle, () => true)).map(({ object }) => object);
  const compositions = objects.filter(isComposition);
  const composed = new Map(compositions.map(composedTypeOf).map((type) => [groupKindOf(type), type]));
  const defined = new Set(objects.filter(isDefinition).map((definition) => definedKinds(definition)[0]));
  const steps = compositions.flatMap((composition) => listAt(composition, 'spec', 'pipeline'));
  const sources = [...bundle].filter(([file, text]) => !isManifestFile(file) || text.includes('{{'));
  const code = [...stringsIn(steps), ...sources.map(([, text]) => text)];
  // A template asks in a document of its own, apart from those of the resources that it composes.
  const requests = [...steps.map(withoutCode), ...code.flatMap((text) => text.split(/^\s*---/m))].filter((text) =>
    ASKS.test(text),
  );
  return {
    xrs: served.filter((type) => composed.has(groupKindOf(type)) || defined.has(groupKindOf(type))),
    required: served.flatMap((type) => {
      const asked = requests.flatMap((request) => typeAskedIn(request, type) ?? []);
      return asked[0] ?? (ALWAYS_REQUIRED.includes(groupKindOf(type)) ? type : []);
    }),
    readsConnectionDetails: [JSON.stringify(compositions), ...code].some((text) => /connection_?details/i.test(text)),
  };
}

function withoutCode(step: Json): string {
  return JSON.stringify(step, (_, value: Json) => (typeof value === 'string' && value.includes('\n') ? '' : value));
}

/** A look-up finds an object only in the version that it names. */
function typeAskedIn(request: string, { apiVersion, kind }: TypeRef): TypeRef | undefined {
  if (!request.includes(kind) || !new RegExp(`[kK]ind\\W{1,6}${kind}\\b`).test(request)) return undefined;
  const group = groupOf(apiVersion);
  const versions = [...request.matchAll(/(?<![\w./-])(?:[a-z\d.-]+\/)?v\d\w*/g)].map(([version]) => version);
  const named = versions.find((version) => groupOf(version) === group);
  return named === undefined ? undefined : { apiVersion: named, kind };
}
