import type { Schema } from '../apiserver/schema.ts';
import type { FieldFacts, Fields, KindFacts } from './facts.ts';

const REFERENCE = /(Refs?|Selector)$/;

/** What a field's description says. Azure's say so nearly always, and those of other providers seldom. */
export function forcesByDescription(description: string): 'always' | 'sometimes' | undefined {
  const sentence = /[^.]*\bforces? (a new|new resource)\b[^.]*/i.exec(description)?.[0];
  if (sentence === undefined) return undefined;
  return /^\W*Changing this (\w+ )?forces/.test(sentence) && !/\b(if|when|unless)\b/.test(sentence)
    ? 'always'
    : 'sometimes';
}

/** The little that a CRD tells of a kind that no table has. */
export function factsInSchema(schema: Schema, group: string): KindFacts | undefined {
  const spec = schema.properties.get('spec')?.properties;
  const [parameters, initial] = [spec?.get('forProvider'), spec?.get('initProvider')];
  if (parameters === undefined) return undefined;
  const described = group.includes('azure') ? describedIn(parameters) : {};
  return {
    fields: { ...(initial && identifiersIn(parameters, initial)), ...described },
    // Only upjet's kinds have `initProvider`.
    lateInitialises: initial !== undefined,
    isPartial: true,
  };
}

function describedIn(schema: Schema): Fields {
  const entries = [...(schema.items ?? schema).properties].flatMap(([name, child]): [string, FieldFacts][] => {
    const [forces, fields] = [forcesByDescription(child.description), describedIn(child)];
    if (Object.keys(fields).length > 0) return [[name, { fields }]];
    // A description does not say what the field holds when it is left out.
    return forces ? [[name, { forces, computed: true }]] : [];
  });
  return Object.fromEntries(entries);
}

/** Upjet leaves out of `initProvider` the fields that make up a resource's id. Older releases left out references too. */
function identifiersIn({ properties }: Schema, initial: Schema): Fields {
  if (initial.properties.size === 0) return {};
  const hasReferences = [...initial.properties.keys()].some((name) => REFERENCE.test(name));
  const missing = [...properties].filter(([name, { type }]) => type === 'string' && !initial.properties.has(name));
  return Object.fromEntries(
    missing.map(([name]) => [
      name,
      { forces: hasReferences || !properties.has(`${name}Ref`) ? 'always' : 'sometimes' },
    ]),
  );
}
