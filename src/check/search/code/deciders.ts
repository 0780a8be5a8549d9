import type { Schema } from '../../../apiserver/schema.ts';
import { schemaAt } from '../../../diagnostics/lists.ts';
import type { Json } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { type Edit, isReserved } from '../xrs/candidate.ts';
import { boundsOf, textFor } from '../xrs/samples.ts';
import type { Definitions } from './definitions.ts';

/*
 * Reads conditions in a template or in KCL, to tell whether they turn only on fields that have few possible values. It
 * gives up on any word that it does not know, since a wrong yes would excuse code that some XR can reach.
 */

const MAX_DEPTH = 6;
const MAX_COMBINATIONS = 48;

const TEXT = /"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`/g;
const INTERPOLATES = /\$\{/;
const CHAIN = /(?<![\w$])(?:[$A-Za-z_][\w]*|(?=\.[A-Za-z]))(?:\??\.\w+)*/g;
/** The words that test whether a value is there, or stand in for one that is not. */
const TESTS_PRESENCE = /^(and|or|not|empty|default|dict|true|false|nil|True|False|None|Undefined)$/;
const COMPARES = /^(eq|ne|lt|le|gt|ge|has|list|toString|lower|upper|int|in|str)$/;
const ROOTS: readonly (readonly [RegExp, string])[] = [
  [/(?<![\w)])\$?\.observed\.composite\.resource|\(?getCompositeResource [.$]\)?/g, '$XR'],
  [/option\(["']params["']\)/g, '$PARAMS'],
];
/** A project's code often reads its XR through the model of the XRD. */
const TYPED = /^[\w.]+\s*\{\s*\*\*(\$PARAMS\.oxr)\s*\}$/;
const CROSSPLANES_OWN = /^(\w+Refs?|publishConnectionDetailsTo|compositeDeletePolicy)$/;
const WHOLE_CHAIN = /^[$\w]+(\??\.\w+)*$/;
const EMPTY = /^(list|dict|\[\]|\{\})$/;
/** Code that gives one of its two operands. */
const EITHER = [/^(\S+) \| default (\S+)$/, /^(?:default|or) (\S+) (\S+)$/, /^(\S+) or (\S+)$/];
const FALLBACK_OBJECT = /\s*(\| default dict|or \{\})$/;

/** Every combination of the values on which some conditions can turn. Nothing if there are others, or too many. */
export function combinationsDeciding(
  conditions: readonly string[],
  definitions: Definitions,
  schema: Schema,
): Edit[][] | undefined {
  const reader = new Reader(definitions);
  if (!conditions.every((condition) => reader.read(condition, 0))) return undefined;
  const numeric = [...reader.paths.values()].filter((path) => schemaAt(schema, path)?.type === 'integer');
  // Two numbers may be compared with each other.
  if (numeric.length > 1) return undefined;
  let combinations: Edit[][] = [[]];
  for (const path of reader.paths.values()) {
    const values = valuesAt(schema, path, reader);
    if (values === undefined || combinations.length * values.length > MAX_COMBINATIONS) return undefined;
    combinations = combinations.flatMap((edits) => values.map((value) => [...edits, { path, value }]));
  }
  return combinations;
}

function valuesAt(schema: Schema, path: Path, { compares, numbers }: Reader): (Json | undefined)[] | undefined {
  const own = schemaAt(schema, path);
  if (path[0] !== 'spec') return undefined;
  if (selectorIn(path)) return [KEEP];
  if (own === undefined) return isDropped(schema, path) ? [undefined] : undefined;
  const isAlwaysThere = path.slice(1).every((name, depth) => {
    const holder = schemaAt(schema, path.slice(0, depth + 1));
    return holder?.required.includes(String(name)) || holder?.properties.get(String(name))?.default !== undefined;
  });
  const absent = isAlwaysThere && !own.nullable ? [] : [undefined];
  if (own.enum.length > 0) return [...own.enum, ...absent];
  if (own.type === 'boolean') return [true, false, ...absent];
  if (own.type === 'integer' && own.multipleOf === undefined) {
    const [least = -Infinity, most = Infinity] = boundsOf(own);
    const edges = [0, ...numbers].flatMap((number) => [number - 1, number, number + 1]);
    return [...new Set(edges.map((edge) => Math.min(Math.max(Math.round(edge), least), most))), ...absent];
  }
  if (own.type !== 'string' || compares) return undefined;
  const isNeverEmpty = (own.minLength ?? 0) > 0;
  if (isNeverEmpty && absent.length === 0) return [KEEP];
  return [textFor(String(path.at(-1)), own), ...(isNeverEmpty ? [] : ['']), ...absent];
}

/** The path of the selector, if this is one of its labels. An XR of a Composition selects that one, or has no selector. */
export function selectorIn(path: Path): Path | undefined {
  const isLabel = path.at(-2) === 'matchLabels' && path.at(-3) === 'compositionSelector';
  return isLabel && isReserved(path[1] ?? '') ? path.slice(0, -2) : undefined;
}

/** Whether the API server drops a field, because an object on the way to it has only other ones. */
function isDropped(schema: Schema, path: Path): boolean {
  if (isReserved(path[1] ?? '') || CROSSPLANES_OWN.test(String(path[1]))) return false;
  const depth = path.findIndex((_, index) => schemaAt(schema, path.slice(0, index + 1)) === undefined);
  const holders = path.slice(0, depth).map((_, index) => schemaAt(schema, path.slice(0, index + 1)));
  const isOpen = [schema, ...holders].some((holder) => holder?.preserveUnknownFields || holder?.additionalProperties);
  return holders.at(-1)?.type === 'object' && !isOpen;
}

/** Stands for whatever value an XR has, where all are alike to the conditions. */
export const KEEP: Json = {};

class Reader {
  readonly paths = new Map<string, Path>();
  readonly numbers = new Set<number>();
  compares = false;
  readonly #definitions: Definitions;

  constructor(definitions: Definitions) {
    this.#definitions = definitions;
  }

  /** Tells whether it knew every word. */
  read(code: string, depth: number): boolean {
    if (depth > MAX_DEPTH || INTERPOLATES.test(code)) return false;
    const bare = withRoots(code).replaceAll(TEXT, '0');
    // A call or an index on what is known, or a lone dot, gives what is not.
    if (/[\w?][([]|\)\??\.|(^|[\s(])[.$](\s|\)|$)/.test(bare.replaceAll(/\bstr\(/g, 'str ('))) return false;
    if (/[*+%/]|-\s/.test(bare)) return false;
    for (const number of code.match(/-?\d+(\.\d+)?/g) ?? []) this.numbers.add(Number(number));
    this.compares ||= /[=<>]/.test(bare);
    return (bare.match(CHAIN) ?? []).every((chain) => this.#readChain(chain, depth));
  }

  #readChain(chain: string, depth: number): boolean {
    this.compares ||= COMPARES.test(chain);
    if (TESTS_PRESENCE.test(chain) || COMPARES.test(chain)) return true;
    const path = pathOf(chain, this.#definitions, depth);
    if (path) return this.paths.set(path.join('.'), path).size > 0;
    const definition = this.#definitions.get(chain);
    return definition !== undefined && this.read(definition, depth + 1);
  }
}

/** In the XR, if the chain is nothing but a way to a field. */
function pathOf(chain: string, definitions: Definitions, depth: number): Path | undefined {
  const [start = '', ...fields] = chain.split(/\??\./);
  if (start === '$XR') return fields;
  if (start === '$PARAMS') return fields[0] === 'oxr' ? fields.slice(1) : undefined;
  const definition = withRoots(definitions.get(start) ?? '')
    .replace(FALLBACK_OBJECT, '')
    .replace(TYPED, '$1');
  const isChain = depth < MAX_DEPTH && WHOLE_CHAIN.test(definition);
  return isChain ? pathOf([definition, ...fields].join('.'), definitions, depth + 1) : undefined;
}

/** Every value that some code can give, if it is a field with few of them, perhaps with a fallback. Empty ones are left out. */
export function choicesOf(written: string, definitions: Definitions, schema: Schema, depth = 0): Json[] | undefined {
  const code = withRoots(written).replace(/^\(([^()]*)\)$/, '$1');
  if (EMPTY.test(code)) return [];
  if (/^("[^"\\$]*"|'[^'\\$]*')$/.test(code)) return [code.slice(1, -1)];
  if (depth > MAX_DEPTH) return undefined;
  const [, ...operands] = EITHER.map((form) => form.exec(code)).find((match) => match !== null) ?? [];
  const path = WHOLE_CHAIN.test(code) ? pathOf(code, definitions, 0) : undefined;
  if (path?.[0] === 'spec') {
    const own = schemaAt(schema, path);
    return own ? (own.enum.length > 0 ? [...own.enum] : undefined) : isDropped(schema, path) ? [] : undefined;
  }
  const definition = definitions.get(code);
  const parts = (definition === undefined ? operands : [definition]).map((part) =>
    choicesOf(part, definitions, schema, depth + 1),
  );
  return parts.length > 0 && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

const withRoots = (code: string): string =>
  ROOTS.reduce((text, [root, name]) => text.replaceAll(root, () => name), code);
