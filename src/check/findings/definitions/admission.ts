import { findMisfits } from '../../../apiserver/apply/misfits.ts';
import { metadataShape } from '../../../apiserver/apply/schema-shapes.ts';
import type { Stray } from '../../../apiserver/crd/decode.ts';
import { type Flaw, flaw } from '../../../apiserver/crd/flaw.ts';
import type { FieldError } from '../../../apiserver/field-error.ts';
import { prune } from '../../../apiserver/prune.ts';
import { fieldSchema, readSchema, type Schema } from '../../../apiserver/schema.ts';
import { loadValidator } from '../../../apiserver/validation/validate.ts';
import { howToWrite } from '../../../diagnostics/advice/refusals.ts';
import { isList, isObject, type Json, type JsonObject, own } from '../../../manifests/json.ts';
import { apiVersionOf, groupOf, versionOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';
import { didYouMean } from '../../../support/near-miss.ts';
import { remembered } from '../../../support/remembered.ts';
import { kindRuleFlaws } from './kind-rules.ts';
import { type Kind, type Major, wholeSchema } from './kinds.ts';

/** What the API server makes of an object of one of Crossplane's kinds. */
export interface Admission {
  /** Without what the server drops. */
  readonly stored: JsonObject;
  readonly flaws: readonly Flaw[];
  readonly strays: readonly Stray[];
}

const schemas = new Map<Kind, Map<Major, Schema>>();

/**
 * The answer of whichever of the majors the object is written for: the one that knows more of its fields, or else the
 * one that finds less wrong with it.
 */
export async function admit(object: JsonObject, kind: Kind, majors: readonly Major[]): Promise<Admission> {
  const apiVersion = apiVersionOf(object);
  const answers: Admission[] = [];
  for (const major of majors.filter((candidate) => kind.versions(candidate).includes(versionOf(apiVersion)))) {
    const answer = await admitIn(object, kind, major);
    if (answer.flaws.length + answer.strays.length === 0) return answer;
    answers.push(answer);
  }
  const [best] = answers.sort((a, b) => a.strays.length - b.strays.length || a.flaws.length - b.flaws.length);
  if (best) return best;
  const served = majors.flatMap((major) => kind.versions(major)).at(0);
  const fix = served ? `Use ${groupOf(apiVersion)}/${served}.` : 'It needs Crossplane 2.';
  return { stored: object, strays: [], flaws: [flaw(['apiVersion'], `${apiVersion} does not have this kind`, fix)] };
}

async function admitIn(object: JsonObject, kind: Kind, major: Major): Promise<Admission> {
  const ofKind = remembered(schemas, kind, () => new Map<Major, Schema>());
  const schema = remembered(ofKind, major, () => readSchema(wholeSchema(kind, major)));
  const { object: stored, unknown } = prune(object, schema);
  const { errors } = (await loadValidator(schema))(stored);
  const flaws = [
    ...findMisfits(stored.metadata ?? null, metadataShape, 'stored').map(({ path }) =>
      flaw(['metadata', ...path], 'it has the wrong type', 'Put names, labels and annotations in quotes.'),
    ),
    ...errors.map((error) => flawOf(error, schema)),
  ];
  return {
    stored,
    flaws: flaws.length > 0 ? flaws : [...kindRuleFlaws(stored, major)],
    strays: unknown.map((path) => ({
      path,
      value: valueAtPath(object, path) ?? null,
      known: [...(schemaAt(schema, path.slice(0, -1))?.properties.keys() ?? [])],
    })),
  };
}

/** The server's words quote positions in lists, which would make an old finding look new when a list is reordered. */
function flawOf({ path, type, message }: FieldError, root: Schema): Flaw {
  const schema = schemaAt(root, path);
  if (type === 'FieldValueRequired')
    return flaw(path, 'it is required', 'Add it, or check its spelling and indentation.');
  if (type === 'FieldValueDuplicate') return flaw(path, 'two items have the same name', 'Rename or remove one.');
  if (type === 'FieldValueTypeInvalid' && schema?.type !== undefined && schema.format === undefined) {
    const fix = schema.type === 'string' ? 'Put it in quotes.' : howToWrite(schema.type);
    return flaw(path, `it must be of type ${schema.type}`, fix);
  }
  if (type === 'FieldValueNotSupported') {
    const [value = ''] = /"[^"]*"/.exec(message) ?? [];
    const choices = (schema?.enum ?? []).filter((choice) => typeof choice === 'string');
    const fix = `Use one of ${choices.join(', ')}.${didYouMean(value.slice(1, -1), choices)}`;
    return flaw(path, `the value ${value} is not supported`, fix);
  }
  return flaw(path, message.replace(/\S+ in body /, 'it '), 'Correct the value.');
}

function schemaAt(root: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (schema, step) => schema && (typeof step === 'number' ? schema.items : fieldSchema(schema, step)),
    root,
  );
}

export function valueAtPath(root: Json, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((value, step) => {
    if (typeof step === 'number') return isList(value) ? value[step] : undefined;
    return isObject(value) ? own(value, step) : undefined;
  }, root);
}
