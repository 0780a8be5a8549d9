import type { Schema } from '../../apiserver/schema.ts';
import type { StepRun } from '../../engine/pipeline/trace.ts';
import type { Origin } from '../../functions/origin.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import type { Json } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { inspectionOf } from '../inspect.ts';
import { exampleOf } from './pattern-example.ts';

/*
 * Guesses at the value that some code or schema expects, taken from its own text. A wrong guess costs one trial, and
 * changes no answer.
 */

const MAX_HINTS = 16;
const QUOTED = /"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|`([^`\n]*)`/g;
/** Anything else could mend broken YAML by accident. */
const PLAIN = /^[\w./:@+=-]*[\w=]$/;

/** From the patch at `origin`, or from the lines of code nearest to it. */
export function hintsInStep(run: StepRun, origin: Origin): string[] {
  const code = inspectionOf(run)?.code ?? '';
  if (code === '')
    return 'path' in origin ? valuesLike(textsIn(fieldAt(run.step.input, origin.path) ?? null, origin.path)) : [];
  const lines = code.split('\n');
  const at = origin.position?.line ?? lines.length;
  const nearestFirst = [...lines.slice(0, at).reverse(), ...lines.slice(at)];
  return [...valuesLike(nearestFirst.flatMap(quotedIn)), ...jsonReadBy(nearestFirst[0] ?? '')];
}

/** From the constraints on a field. */
export function hintsInSchema(schema: Schema | undefined): string[] {
  if (schema === undefined) return [];
  const { enum: allowed, pattern, minimum, minLength, rules } = schema;
  return valuesLike([
    ...textsIn(allowed.slice(0, 1)),
    ...(pattern === undefined ? [] : [pattern]),
    ...(minimum === undefined ? [] : [String(minimum + 1)]),
    ...(minLength === undefined ? [] : [`a{${minLength}}`]),
    ...rules.flatMap(({ rule }) => quotedIn(rule)),
  ]);
}

export function quotedIn(code: string): string[] {
  return [...code.matchAll(QUOTED)].map(
    ([, double, single, raw]) => double?.replaceAll('\\\\', '\\') ?? single ?? raw ?? '',
  );
}

/** The scalars in a value, and the keys of a patch's `map` transform. */
function textsIn(value: Json, at: Path = []): string[] {
  return [...walk(value, at)].flatMap(([path, member]) => {
    if (path.at(-2) === 'map') return [String(path.at(-1))];
    return typeof member === 'object' || path.at(-1) === 'type' ? [] : [String(member)];
  });
}

/** Each text may be a whole value, the start of one or a pattern. */
function valuesLike(texts: readonly string[]): string[] {
  const values = [...new Set(texts)]
    .flatMap((text) => [text, exampleOf(text)])
    .map((text) => (/[-_./:@]$/.test(text) ? `${text}abc123` : text));
  return [...new Set(values)].filter((text) => PLAIN.test(text)).slice(0, MAX_HINTS);
}

/** JSON with the fields that a line reads, for code that decodes a value such as a policy. */
function jsonReadBy(line: string): string[] {
  const chains = [...line.matchAll(/[\w)]((?:\.\w+)+)/g)].map(([, chain = '']) => chain.split('.').slice(1));
  return chains
    .slice(0, 3)
    .flatMap((keys) =>
      ['value', ['value']].map((leaf) =>
        JSON.stringify(keys.reduceRight<Json>((inner, key) => ({ [key]: inner }), leaf)),
      ),
    );
}
