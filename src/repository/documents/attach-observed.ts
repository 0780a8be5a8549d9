import { parse } from 'node:path/posix';
import { CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL, COMPOSITE_LABEL, keyOf } from '../../engine/crossplane.ts';
import type { Seeds } from '../../engine/settle/live.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { controllerOf, kindOf, labelOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import { folderOf, nearest } from '../nearest.ts';

/** The observed resources of one XR in one folder. */
export interface Scenario {
  readonly folder: string;
  readonly seeds: Seeds;
  readonly resources: readonly Manifest[];
  /** The same, and the resources of nested XRs. */
  readonly manifests: readonly Manifest[];
}

export interface Attachments {
  readonly scenarios: ReadonlyMap<Manifest, readonly Scenario[]>;
  readonly unattached: readonly Manifest[];
}

export function attachObserved(xrs: readonly Manifest[], observed: readonly Manifest[]): Attachments {
  const ownerOf = ownerFinder(xrs, observed);
  const children = groupBy(observed, ownerOf);
  const attached = new Set<Manifest>();

  const seedsOf = (resources: readonly Manifest[], manifests: Manifest[]): Seeds =>
    new Map(
      resources.map((resource) => {
        attached.add(resource);
        manifests.push(resource);
        return [
          keyOf(resource.object),
          {
            object: resource.object,
            nested: seedsOf(children.get(resource) ?? [], manifests),
            standIns: resource.exported?.standIns,
          },
        ];
      }),
    );
  const scenariosOf = (xr: Manifest): Scenario[] =>
    [...groupBy(children.get(xr) ?? [], ({ file }) => folderOf(file))].map(([folder, resources]) => {
      const manifests: Manifest[] = [];
      return { folder, resources, seeds: seedsOf(resources, manifests), manifests };
    });

  const scenarios = new Map(xrs.map((xr) => [xr, scenariosOf(xr)]));
  return { scenarios, unattached: observed.filter((resource) => !attached.has(resource)) };
}

/** Finds the XR, claim or observed nested XR that a resource belongs to. */
function ownerFinder(
  xrs: readonly Manifest[],
  observed: readonly Manifest[],
): (resource: Manifest) => Manifest | undefined {
  const xrsByName = groupBy(xrs, ({ object }) => nameOf(object));
  const xrsByFolder = groupBy(xrs, ({ file }) => folderOf(file));
  const observedByName = groupBy(observed, ({ object }) => nameOf(object));

  return ({ object, file }) => {
    const sharesNamespace = (owner: JsonObject): boolean =>
      namespaceOf(owner) === '' || namespaceOf(object) === '' || namespaceOf(owner) === namespaceOf(object);
    const find = (
      index: ReadonlyMap<string, Manifest[]>,
      name: string,
      fits: (owner: JsonObject) => boolean,
    ): Manifest | undefined =>
      nearest(
        index.get(name)?.filter((owner) => owner.object !== object && fits(owner.object)),
        [file],
      );

    const controller = controllerOf(object);
    const isController = (owner: JsonObject): boolean => kindOf(owner) === controller?.kind && sharesNamespace(owner);
    const claimNamespace = labelOf(object, CLAIM_NAMESPACE_LABEL);
    const neighbours = xrsByFolder.get(folderOf(file)) ?? [];
    const namesake = (): Manifest | undefined =>
      namesOfFixture(object, file)
        .map((name) => (xrsByName.get(name) ?? []).filter((xr) => sharesNamespace(xr.object)))
        .map((named) => onlyOne(named) ?? onlyOne(named.filter((xr) => folderOf(xr.file) === folderOf(file))))
        .find((xr) => xr !== undefined);
    return (
      find(xrsByName, stringAt(controller, 'name'), isController) ??
      find(observedByName, stringAt(controller, 'name'), isController) ??
      find(
        xrsByName,
        labelOf(object, CLAIM_NAME_LABEL),
        (claim) => (namespaceOf(claim) || 'default') === claimNamespace,
      ) ??
      find(xrsByName, labelOf(object, COMPOSITE_LABEL), sharesNamespace) ??
      // Failing all that, the only XR in its folder or else its namesake, unless its owner reference names another XR.
      (controller ? undefined : neighbours.length === 1 ? neighbours[0] : namesake())
    );
  };
}

const onlyOne = (xrs: readonly Manifest[]): Manifest | undefined => (xrs.length === 1 ? xrs[0] : undefined);

/** The names that may be its XR's: its own, and its file's. None if a label says whose it is. */
function namesOfFixture(object: JsonObject, file: string): string[] {
  if (labelOf(object, COMPOSITE_LABEL) !== '' || labelOf(object, CLAIM_NAME_LABEL) !== '') return [];
  const ofFile = parse(file).name.replace(/^observed[._-]|[._-]observed$/, '');
  return [nameOf(object), stringAt(object, 'metadata', 'generateName').replace(/-$/, ''), ofFile].filter(Boolean);
}
