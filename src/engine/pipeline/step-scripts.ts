import { walk } from '../../functions/paths.ts';
import type { JsonObject } from '../../manifests/json.ts';

/** Python in a step's input, as function-python and function-pythonic take it. */
export interface Script {
  /** Stands in a trace where a file's path would. */
  readonly name: string;
  readonly path: readonly (string | number)[];
  readonly text: string;
}

const PREFIX = 'input:';

/** Python reads this pattern too. */
export const DEFINES_COMPOSE = /\bdef\s+compose\b/;

/** How a traceback or a syntax error names a line of a script. */
export const SCRIPT_LINE = /<string>"?, line (\d+)/g;

export const isScriptName = (name: string): boolean => name.startsWith(PREFIX);

export function scriptsIn(input: JsonObject | undefined): Script[] {
  return [...walk(input ?? {})].flatMap(([path, text]) =>
    typeof text === 'string' && DEFINES_COMPOSE.test(text) ? { name: PREFIX + JSON.stringify(path), path, text } : [],
  );
}
