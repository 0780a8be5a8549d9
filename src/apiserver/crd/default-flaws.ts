import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import { prune } from '../prune.ts';
import { readSchema } from '../schema.ts';
import { validateOpenApi } from '../validation/openapi.ts';
import { Revision } from '../validation/revision.ts';
import { findBadEmbeddedResources } from '../validation/structure.ts';
import { type Flaw, flaw } from './flaw.ts';
import { lineageOf, type SchemaNode } from './nodes.ts';

/** A default must satisfy its own schema as it is written: the defaults of its fields are not filled in first. */
export async function defaultFlaws(node: SchemaNode): Promise<Flaw[]> {
  const { default: value } = node.json;
  // The server does not look at the defaults within the values of a map.
  if (value === undefined || lineageOf(node).some(({ keyword }) => keyword === 'additionalProperties')) return [];
  // Validators take a whole resource, so the default becomes the one field of one.
  const [holder, schema] = [{ default: value }, readSchema({ type: 'object', properties: { default: node.json } })];
  const refused = (path: Path, problem: string): Flaw =>
    flaw(path, problem, 'Give a default that the schema of this field accepts, or none.');

  const undeclared = prune(holder, schema).unknown.map((path) =>
    refused(['default'], `the schema does not declare ${formatFieldPath(path.slice(1))}`),
  );
  // In a default, an int-or-string may be anything.
  const ofKeywords = validateOpenApi(holder, schema, undefined, []).errors.filter(
    ({ message }) => !message.includes('must be of type integer,string'),
  );
  let errors = [...findBadEmbeddedResources(holder, schema), ...ofKeywords];
  if (errors.length === 0 && schema.hasRules) {
    const { validateRules } = await import('../validation/rules.ts');
    errors = validateRules(holder, schema, undefined).errors;
    // Rules on a change see the default replace itself.
    if (errors.length === 0) errors = validateRules(holder, schema, Revision.of(holder, holder, schema, false)).errors;
  }
  return [...undeclared, ...errors.map(({ path, message }) => refused(path.length > 0 ? path : ['default'], message))];
}
