import { isObject, type JsonObject, objectAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';

/** The decoded schema of one field, or of the items of a list or the values of a map. */
export interface SchemaNode {
  readonly json: JsonObject;
  readonly path: Path;
  readonly parent?: SchemaNode;
  /** The keyword of the parent that holds it. */
  readonly keyword?: 'properties' | 'items' | 'additionalProperties';
}

/** A schema and all that it declares, parents first. The branches of `anyOf` and the like declare nothing. */
export function nodesOf(json: JsonObject): SchemaNode[] {
  const nodes: SchemaNode[] = [];
  const visit = (parent: SchemaNode): void => {
    nodes.push(parent);
    for (const [name, child] of Object.entries(objectAt(parent.json, 'properties') ?? {})) {
      if (isObject(child))
        visit({ json: child, path: [...parent.path, 'properties', name], parent, keyword: 'properties' });
    }
    for (const keyword of ['items', 'additionalProperties'] as const) {
      const child = objectAt(parent.json, keyword);
      if (child) visit({ json: child, path: [...parent.path, keyword], parent, keyword });
    }
  };
  visit({ json, path: [] });
  return nodes;
}

/** A node and those around it, innermost first. */
export function lineageOf(node: SchemaNode): SchemaNode[] {
  return node.parent ? [node, ...lineageOf(node.parent)] : [node];
}
