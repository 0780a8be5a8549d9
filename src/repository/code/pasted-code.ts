import { CONFIG_FILE } from '../../config/config.ts';
import { nameMatcher } from '../../config/name-matcher.ts';
import type { Composition, Step } from '../../engine/composition.ts';
import { isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import { InputError } from '../../support/errors.ts';
import type { Location, Path, Position } from '../../support/location.ts';
import { findNear, type Repository } from './repository.ts';

/** Where a line of a string comes from once code is pasted in. With no `file`, it is a line of the string as written. */
interface LineOrigin {
  readonly file?: string;
  readonly line: number;
  /** How far to the right the line was moved. */
  readonly shift: number;
}

interface Paste {
  readonly placeholder: string;
  read(at: Location): { readonly file: string; readonly text: string };
}

/** A Composition as its build would leave it. Throws an `InputError` for a file that is not there. */
export function withPastedCode(composition: Composition, { config, files, pathOf, nameOf }: Repository): Composition {
  const { file: own } = composition.manifest;
  const pastes = (config.paste ?? [])
    .filter((entry) => nameMatcher(entry.composition)(composition.name))
    .map(
      ({ placeholder, file: wanted }): Paste => ({
        placeholder,
        read(at) {
          const file = findNear(files, pathOf?.(own) ?? own, wanted) ?? wanted;
          const text = files.get(file);
          if (text !== undefined) return { file: nameOf?.(file) ?? file, text };
          const message = `${CONFIG_FILE} has "${wanted}" pasted in for ${placeholder}, but that file is neither beside the Composition nor above it`;
          throw new InputError('invalid-config', message, at);
        },
      }),
    );
  return pastes.length === 0
    ? composition
    : { ...composition, steps: composition.steps.map((step) => pasteInto(step, pastes)) };
}

function pasteInto(step: Step, pastes: readonly Paste[]): Step {
  const origins = new Map<string, LineOrigin[]>();
  const visit = (value: Json, path: Path): Json => {
    if (isList(value)) return value.map((item, index) => visit(item, [...path, index]));
    if (isObject(value)) return mapValues(value, (field, key) => visit(field, [...path, key]));
    if (typeof value !== 'string' || !pastes.some(({ placeholder }) => value.includes(placeholder))) return value;
    const lines = value
      .split('\n')
      .flatMap((text, index) => expand(text, index + 1, pastes, (within) => step.locate(path, within)));
    origins.set(JSON.stringify(path), lines);
    return lines.map(({ text }) => text).join('\n');
  };
  const input = step.input && (visit(step.input, ['input']) as JsonObject);
  if (origins.size === 0) return step;
  return {
    ...step,
    input,
    locate(path, within) {
      const origin = within && origins.get(JSON.stringify(path))?.[within.line - 1];
      if (!origin) return step.locate(path, within);
      const position = {
        line: origin.line,
        ...(within.column && { column: Math.max(within.column - origin.shift, 1) }),
      };
      return origin.file === undefined ? step.locate(path, position) : { file: origin.file, ...position };
    },
  };
}

/** One line with its placeholder replaced. Every pasted line is indented like it. */
function expand(
  text: string,
  line: number,
  pastes: readonly Paste[],
  locate: (within: Position) => Location,
): (LineOrigin & { text: string })[] {
  const paste = pastes.find(({ placeholder }) => text.includes(placeholder));
  if (paste === undefined) return [{ text, line, shift: 0 }];
  const start = text.indexOf(paste.placeholder);
  const indent = text.slice(0, text.search(/\S|$/));
  const { file, text: code } = paste.read(locate({ line }));
  return code
    .replace(/\n$/, '')
    .split('\n')
    .map((pasted, index, all) => {
      const before = index === 0 ? text.slice(0, start) : indent;
      const after = index === all.length - 1 ? text.slice(start + paste.placeholder.length) : '';
      return { text: before + pasted + after, file, line: index + 1, shift: before.length };
    });
}
