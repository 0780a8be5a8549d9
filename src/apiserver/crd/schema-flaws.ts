import type { JsonObject } from '../../manifests/json.ts';
import { defaultFlaws } from './default-flaws.ts';
import { type Flaw, under } from './flaw.ts';
import { listTypeFlaws } from './list-types.ts';
import { nodesOf } from './nodes.ts';
import { structuralFlaws } from './structural.ts';

/**
 * Why the API server refuses a decoded schema for a CRD. Rules and defaults make sense only in a sound structure, so
 * they wait for one.
 */
export async function schemaFlaws(schema: JsonObject): Promise<Flaw[]> {
  const nodes = nodesOf(schema);
  const ofStructure = nodes.flatMap(({ json, path }) =>
    under(path, [...structuralFlaws(json), ...listTypeFlaws(json)]),
  );
  if (ofStructure.length > 0) return ofStructure;
  if (nodes.some(({ json }) => json['x-kubernetes-validations'] !== undefined)) {
    // CEL is slow to import.
    const { ruleFlaws } = await import('./rule-flaws.ts');
    const ofRules = nodes.flatMap((node) => under(node.path, ruleFlaws(node)));
    if (ofRules.length > 0) return ofRules;
  }
  const ofDefaults: Flaw[] = [];
  for (const node of nodes) ofDefaults.push(...under(node.path, await defaultFlaws(node)));
  return ofDefaults;
}
