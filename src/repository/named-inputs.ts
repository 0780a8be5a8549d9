import { composedTypeOf } from '../engine/composition.ts';
import { takeInventory } from '../engine/roles.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { FileReader } from '../support/bundle.ts';
import type { Repository } from './code/repository.ts';
import { Revision } from './revision.ts';
import { XrInputs } from './xr-inputs.ts';

/** Documents whose roles the user has named, on a command line or in an xprin test. */
export interface NamedDocuments {
  readonly xr: Manifest;
  readonly composition: Manifest;
  readonly xrd?: Manifest | undefined;
  /** Functions, with their runtime configs and ConfigMaps, or the project that embeds them. */
  readonly functions: readonly Manifest[];
  readonly observed: readonly Manifest[];
  /** What functions can ask for, whatever its kind. */
  readonly required: readonly Manifest[];
  /** OpenAPI v3 documents. */
  readonly schemas?: readonly Manifest[];
}

/** The repository supplies only code and settings. Of two documents with one name, the later counts. */
export function namedInputs(named: NamedDocuments, repository: Repository): XrInputs<FileReader> {
  const { xr, composition, xrd, functions, observed, required, schemas = [] } = named;
  const { byRole } = takeInventory(functions);
  const revision = new Revision(repository, {
    byRole: {
      ...byRole,
      composition: [composition],
      xrd: xrd ? [xrd] : [],
      required: [...byRole.required, ...required],
      openapi: schemas,
    },
    composedKinds: new Set([groupKindOf(composedTypeOf(composition.object))]),
    unreadable: new Map(),
    skipped: new Map(),
    samples: new Map(),
  });
  return new XrInputs(revision, { xr, composition, observed }, []);
}
