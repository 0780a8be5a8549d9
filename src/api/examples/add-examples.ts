import { mapValues, own } from '../../manifests/json.ts';
import replies from './replies.json' with { type: 'json' };
import { EXAMPLE_IDS, EXAMPLE_PARAMETERS, exampleBodies } from './requests.ts';

/** As much of an OpenAPI document as examples go into. */
export interface Document {
  readonly paths: Record<string, Record<string, Operation>>;
  readonly components: { readonly schemas: Record<string, { examples?: unknown[] }> };
}

interface Operation {
  readonly operationId: string;
  readonly parameters?: { readonly in: string; readonly name: string; example?: string }[];
  readonly requestBody?: { readonly content: Record<string, { examples?: object }> };
}

/** Adds requests that can be sent as they are, and to each named schema a reply that `npm run openapi-examples` recorded. */
export function addExamples({ paths, components }: Document): void {
  const bodies = exampleBodies();
  for (const [path, methods] of Object.entries(paths)) {
    const id = own(EXAMPLE_IDS, /(\w+)\/\{id\}/.exec(path)?.[1] ?? '');
    for (const { operationId, parameters = [], requestBody } of Object.values(methods)) {
      for (const parameter of parameters) {
        parameter.example = parameter.name === 'id' ? id : EXAMPLE_PARAMETERS[`${parameter.in} ${parameter.name}`];
      }
      for (const [type, media] of Object.entries(requestBody?.content ?? {})) {
        const fitting = Object.entries(bodies[operationId] ?? {}).filter(
          ([, body]) => (typeof body === 'string') === type.endsWith('yaml'),
        );
        if (fitting.length > 0) media.examples = mapValues(Object.fromEntries(fitting), (value) => ({ value }));
      }
    }
  }
  for (const [name, schema] of Object.entries(components.schemas)) {
    const reply = own<unknown>(replies, name);
    if (reply !== undefined) schema.examples = [reply];
  }
}
