import { isObject, type Json, objectAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';
import { finalDesired } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

/** Crossplane reads labels and annotations as maps of strings, and drops the whole map if one value is not a string. */
export function* metadataLost(evidence: RenderEvidence): Iterable<Diagnostic> {
  const { trace, result } = evidence.reconciliation;
  const resources = (result && finalDesired(evidence)?.resources) ?? {};
  for (const [key, { resource }] of Object.entries(resources)) {
    for (const section of ['labels', 'annotations']) {
      const entries = objectAt(resource, 'metadata', section);
      for (const name in entries) {
        const value = entries[name];
        if (value === null || typeof value === 'string') continue;
        yield {
          code: 'metadata-lost',
          severity: 'warning',
          message: `"${key}" loses all its ${section}, because the value of "${name}" is not a string.`,
          fix: isObject(value)
            ? `If the key has dots in it, put it in brackets: metadata.${section}[${dottedName(name, value)}].`
            : 'Make it a string: quote it in a template, or convert it in a patch.',
          ...locateField(trace, key, ['metadata', section, name]),
        };
      }
    }
  }
}

/** The key that a path without brackets has split into levels. */
function dottedName(name: string, value: Json | undefined): string {
  const [next] = isObject(value) ? Object.entries(value) : [];
  return next ? dottedName(`${name}.${next[0]}`, next[1]) : name;
}
