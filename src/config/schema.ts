import { type Static, type TObject, type TProperties, Type } from 'typebox';
import { builtins } from '../functions/builtins.ts';
import type { JsonObject } from '../manifests/json.ts';

/** What a finding does to the verdict. */
export type Gate = 'pass' | 'needs-approval' | 'fail';

const closed = <Properties extends TProperties>(properties: Properties, description: string): TObject<Properties> =>
  Type.Object(properties, { additionalProperties: false, description });
const text = (description: string): Type.TString => Type.String({ minLength: 1, description });
const freeForm = (description: string): Type.TUnsafe<JsonObject> =>
  Type.Unsafe<JsonObject>({ type: 'object', description });

const cases = Type.Optional(text('A glob over case ids, such as XDatabase/prod/*.'));
const resourceFilter = {
  cases,
  resource: Type.Optional(text('A glob over keys. Inside a nested XR a key is outer/inner.')),
  kind: Type.Optional(text('A glob over the kinds of resources.')),
};
const field = text('A field path, with all below it. * stands for any characters.');
const outcome = (description: string): Type.TOptional<Type.TEnum<['pass', 'needs-approval', 'fail']>> =>
  Type.Optional(Type.Enum(['pass', 'needs-approval', 'fail'], { description }));
const outcomesBy = (pattern: string, description: string): Type.TOptional<Type.TUnsafe<Record<string, Gate>>> =>
  Type.Optional(
    Type.Unsafe<Record<string, Gate>>({
      type: 'object',
      propertyNames: { pattern },
      additionalProperties: { enum: ['pass', 'needs-approval', 'fail'] },
      description,
    }),
  );

const tls = closed(
  {
    ca: Type.Optional(text('A PEM file of authorities to trust, in place of the usual ones.')),
    certificate: Type.Optional(text('A PEM file with the client certificate.')),
    key: Type.Optional(text('A PEM file with the key of the client certificate.')),
    serverName: Type.Optional(text("The name to expect in the server's certificate.")),
  },
  'Connect with TLS. Paths are relative to this file.',
);

const functionMapping = closed(
  {
    package: text('A package name without its version, or its last segments.'),
    version: Type.Optional(text('Limits this entry to one tag or digest.')),
    builtin: Type.Optional(
      Type.Enum(
        builtins.map(({ name }) => name),
        { description: 'The built-in that stands for it.' },
      ),
    ),
    endpoint: Type.Optional(text('A gRPC target, such as localhost:9443. It overrides a built-in.')),
    tls: Type.Optional(tls),
    path: Type.Optional(text("The folder of the function's code, which --run-functions builds and starts.")),
    command: Type.Optional(
      Type.Array(Type.String(), { minItems: 1, description: 'Starts it in that folder, in place of the usual way.' }),
    ),
  },
  'Who runs a function.',
);

const mock = closed(
  {
    ...resourceFilter,
    status: Type.Optional(freeForm('Laid over the status that Crosscheck makes up.')),
    externalName: Type.Optional(text('The name that the provider gives a resource which is written without one.')),
    connectionDetails: Type.Optional(Type.Record(Type.String(), Type.String(), { description: 'In plain text.' })),
  },
  'What a provider reports for matching resources.',
);

const test = closed(
  {
    name: text('Shown when the test fails.'),
    cases,
    xr: Type.Optional(freeForm('An XR or claim to test, in place of cases. It is no case of the check.')),
    overrides: Type.Optional(freeForm('Laid over the XR, as a JSON merge patch: null removes a field.')),
    mocks: Type.Optional(Type.Array(mock, { description: 'For this test alone, after those of the settings.' })),
    fails: Type.Optional(
      Type.Union([Type.Literal(true), Type.String({ minLength: 1 })], {
        description: 'The XR must fail or be refused, with this text in the message.',
      }),
    ),
    assert: Type.Optional(Type.Array(text('CEL over xr and resources, which must be true.'))),
    expected: Type.Optional(
      Type.String({
        pattern: String.raw`^(?!\.*/).*\.ya?ml$`,
        description:
          'A YAML file, as a path with no leading ./, of the resources that one case settles on. --update writes it.',
      }),
    ),
  },
  'What must hold for matching cases once they have settled.',
);

const composition = Type.Optional(text('Limits this entry to the Compositions whose names match a glob.'));

const source = closed(
  {
    source: text("A path in a function's image, or a glob over remote KCL sources or packages, with their versions."),
    path: text('The folder or file of the repository that stands for it.'),
    composition,
  },
  'Where to find templates, KCL code or CRDs.',
);

const paste = closed(
  {
    placeholder: text("The text to replace in a step's input."),
    file: text('The file to put there. It is looked for beside the Composition, and then in each folder above.'),
    composition,
  },
  'Code that a build pastes into Compositions.',
);

export const configSchema = closed(
  {
    paths: Type.Optional(Type.Array(text('A folder or glob to read. One that starts with ! is left out.'))),
    functions: Type.Optional(Type.Array(functionMapping)),
    sources: Type.Optional(Type.Array(source)),
    paste: Type.Optional(Type.Array(paste)),
    crossplane: Type.Optional(
      Type.String({
        pattern: String.raw`^v[12](\.\d+){0,2}$`,
        description:
          'The release of Crossplane that the cluster runs, such as v1.17 or v2. Default: what the files show.',
      }),
    ),
    conditionalSteps: Type.Optional(
      Type.Boolean({ description: 'Accept `if` on a pipeline step. Crossplane does not.' }),
    ),
    verify: Type.Optional(Type.Boolean({ description: 'Compare each built-in with its endpoint.' })),
    context: Type.Optional(freeForm('The context that every pipeline starts with.')),
    mocks: Type.Optional(Type.Array(mock)),
    absent: Type.Optional(
      Type.Array(
        closed(
          { kind: text('A glob over kinds.'), name: Type.Optional(text('A glob over names.')) },
          'A resource that functions ask for and that the cluster does not have either.',
        ),
      ),
    ),
    ignore: Type.Optional(Type.Array(closed({ ...resourceFilter, field }, 'A field whose changes are not reported.'))),
    silence: Type.Optional(
      Type.Array(
        closed(
          { code: text('The code of a diagnostic.'), path: Type.Optional(text('A folder or glob over its file.')) },
          'A diagnostic that is not reported.',
        ),
      ),
    ),
    policy: Type.Optional(
      closed(
        {
          destructive: outcome('For a destructive change or a removed XR. Default: needs-approval.'),
          unchecked: outcome('For a change whose effect is unknown. Default: needs-approval.'),
          warnings: outcome('For a new warning. Default: pass.'),
          codes: outcomesBy(
            '^[a-z]+(-[a-z]+)*$',
            'By the code of a diagnostic: for a new warning, or a changed case that it leaves unchecked. An error always fails.',
          ),
          kinds: outcomesBy(
            '^[A-Za-z*]',
            'By a glob over Kind or Kind.group: for a destructive change to such a resource, or the removal of such an XR.',
          ),
          protect: Type.Optional(
            Type.Array(closed({ ...resourceFilter, field }, 'A field whose changes need approval.')),
          ),
        },
        'What decides the verdict.',
      ),
    ),
    tests: Type.Optional(Type.Array(test)),
  },
  'Settings of Crosscheck for one repository. All are optional.',
);

export type Config = Static<typeof configSchema>;

/** The JSON Schema file that editors use. */
export function configSchemaText(): string {
  const document = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'crosscheck.yaml', ...configSchema };
  return `${JSON.stringify(document, null, 2)}\n`;
}
