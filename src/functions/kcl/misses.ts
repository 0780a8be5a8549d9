import type { Miss } from '../../languages/kcl/runtime/run.ts';
import type { Place } from '../../languages/kcl/syntax/source.ts';
import { isList, isObject, type Json, type JsonObject, own, valueAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';

/** Where each of the program's parameters comes from in the request. */
const PARAMETERS: Readonly<Record<string, Path>> = {
  oxr: ['observed', 'composite', 'resource'],
  dxr: ['desired', 'composite', 'resource'],
  ocds: ['observed', 'resources'],
  dcds: ['desired', 'resources'],
  ctx: ['context'],
  extraResources: ['extraResources'],
  requiredResources: ['requiredResources'],
};
const PARTS: Readonly<Record<string, string>> = { Resource: 'resource', ConnectionDetails: 'connectionDetails' };

/** The paths of the request that a program missed. A miss in an object that lies at several paths gives them all. */
export function pathsOfMisses(misses: readonly Miss[], options: JsonObject): { path: Path; at: Place }[] {
  if (misses.length === 0) return [];
  const paths = new Map(misses.map(({ object }): [Json, Path[]] => [object, []]));
  const trail: (string | number)[] = [];
  // This visits every observed resource, so it copies the trail only where it finds an object.
  const visit = (value: Json | undefined, segment: string | number): void => {
    if (typeof value !== 'object' || value === null) return;
    trail.push(segment);
    paths.get(value)?.push([...trail]);
    if (isList(value)) value.forEach(visit);
    else if (isObject(value)) for (const key in value) visit(value[key], key);
    trail.pop();
  };
  for (const name in PARAMETERS) visit(valueAt(options, 'params', name), name);
  return misses.flatMap(({ object, key, at }) =>
    (paths.get(object) ?? []).map((path) => ({ path: inRequest([...path, key]), at })),
  );
}

function inRequest([parameter, ...rest]: Path): Path {
  if (parameter === 'extraResources' || parameter === 'requiredResources') {
    const [name = '', index, part, ...field] = rest;
    return index === undefined || part !== 'Resource'
      ? [parameter, ...rest]
      : [parameter, name, 'items', index, 'resource', ...field];
  }
  const isKeyed = parameter === 'ocds' || parameter === 'dcds';
  const within = rest.map((segment, index) =>
    isKeyed && index === 1 ? (own(PARTS, String(segment)) ?? segment) : segment,
  );
  return [...(own(PARAMETERS, String(parameter)) ?? []), ...within];
}
