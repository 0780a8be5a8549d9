import type { TLocalizedValidationError } from 'typebox/error';
import { Errors } from 'typebox/value';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { findField, formatFieldPath } from '../manifests/fieldpath.ts';
import { isObject, type Json, type JsonObject, objectAt, stringAt } from '../manifests/json.ts';
import { readUserFile } from '../manifests/yaml/user-file.ts';
import { InputError } from '../support/errors.ts';
import type { Path } from '../support/location.ts';
import { didYouMean, nearMiss } from '../support/near-miss.ts';
import { CODES } from './codes.ts';
import { conflictIn } from './own-run.ts';
import { type Config, configSchema } from './schema.ts';

export function parseConfig(file: string, text: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const invalid = (message: string, offset = 0): InputError => {
    const { line, col: column } = lineCounter.linePos(offset);
    return new InputError('invalid-config', message, { file, line, column });
  };
  const [syntaxError] = document.errors;
  if (syntaxError) {
    // The reader of manifests explains its errors, and finds their lines, better.
    try {
      readUserFile(file, text);
    } catch (error) {
      throw error instanceof InputError ? new InputError('invalid-config', error.message, error.location) : error;
    }
    throw invalid(syntaxError.message, syntaxError.pos[0]);
  }

  const config = withoutEmptySections(document.toJS() ?? {});
  const violation = Errors(configSchema, config).find(({ keyword }) => keyword !== 'boolean');
  const mistake = violation
    ? describe(violation, config as Json)
    : (unknownCodeIn(config as Config) ?? conflictAmong(config as Config));
  if (mistake === undefined) return config as Config;

  const { path, problem } = mistake;
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
    : undefined;
  const node = key ?? document.getIn(path, true);
  throw invalid(`${formatFieldPath(path) || 'the file'} ${problem}`, isNode(node) ? node.range?.[0] : 0);
}

/** A section whose entries are all commented out reads as null. */
function withoutEmptySections(written: unknown): unknown {
  if (!isObject(written as Json)) return written;
  const isKept = ([key, value]: [string, unknown]): boolean =>
    value !== null || !Object.hasOwn(configSchema.properties, key);
  return Object.fromEntries(Object.entries(written as JsonObject).filter(isKept));
}

function unknownCodeIn({ policy }: Config): { path: Path; problem: string } | undefined {
  const code = Object.keys(policy?.codes ?? {}).find((key) => !CODES.includes(key));
  return code === undefined
    ? undefined
    : { path: ['policy', 'codes', code], problem: `is not the code of a diagnostic.${didYouMean(code, CODES)}` };
}

function conflictAmong({ tests = [] }: Config): { path: Path; problem: string } | undefined {
  return tests.flatMap((test, index) => {
    const conflict = conflictIn(test);
    return conflict ? { path: ['tests', index, conflict.setting], problem: conflict.problem } : [];
  })[0];
}

const HOW_TO_WRITE: Readonly<Record<string, string>> = {
  array: 'a list. Put "- " before each item.',
  string: 'text. Put it in quotes.',
  boolean: 'true or false, without quotes.',
};

function describe(violation: TLocalizedValidationError, config: Json): { path: Path; problem: string } {
  const segments = (pointer: string): string[] => pointer.split('/').slice(1);
  const path = segments(violation.instancePath).map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
  if (path.at(-1) === 'fails') return { path, problem: 'must be true, or a part of the message' };
  const schema = objectAt(configSchema as unknown as JsonObject, ...segments(violation.schemaPath));
  const known = Object.keys(objectAt(schema, 'properties') ?? {});
  const written = findField(config as JsonObject, path);
  if (violation.keyword === 'enum') {
    const allowed = violation.params.allowedValues.map(String);
    const meant = didYouMean(stringAt(written), allowed);
    return { path, problem: `must be one of ${allowed.join(', ')}${meant && `.${meant}`}` };
  }
  if (violation.keyword === 'type') {
    const asObject = `an object${known[0] ? `, such as { ${known[0]}: VALUE }` : ''}, with its settings indented under it.`;
    return { path, problem: `must be ${HOW_TO_WRITE[stringAt(schema, 'type')] ?? asObject}` };
  }
  if (violation.keyword === 'pattern')
    return { path, problem: `has the wrong form. ${stringAt(schema, 'description')}`.trim() };
  if (violation.keyword === 'required') {
    const [missing = ''] = violation.params.requiredProperties;
    const lookAlike = nearMiss(
      missing,
      Object.keys(objectAt(written) ?? {}).filter((name) => !known.includes(name)),
    );
    return lookAlike === undefined
      ? { path, problem: `needs "${missing}". ${stringAt(schema, 'properties', missing, 'description')}` }
      : { path: [...path, lookAlike], problem: `is not a setting. Did you mean "${missing}"?` };
  }
  if (violation.keyword !== 'additionalProperties') return { path, problem: violation.message };

  const [name = ''] = violation.params.additionalProperties;
  return {
    path: [...path, name],
    problem: `is not a setting.${didYouMean(name, known) || ` Here it can be: ${known.join(', ')}.`}`,
  };
}
