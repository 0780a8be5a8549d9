import { basename } from 'node:path/posix';
import { CONFIG_FILE } from '../../config/config.ts';
import { nameMatcher } from '../../config/name-matcher.ts';
import type { Composition, Step } from '../../engine/composition.ts';
import { placeholderOf } from '../../engine/pipeline/placeholders.ts';
import { isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import type { FileReader } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import type { Location, Path, Position } from '../../support/location.ts';
import { folderOf } from '../nearest.ts';
import { isInPackage } from '../packages/package-contents.ts';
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
  const named = (config.paste ?? []).filter((entry) => nameMatcher(entry.composition)(composition.name));
  const pastes = (named.length > 0 ? named : evidentPaste(composition, pathOf?.(own) ?? own, files)).map(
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

/** A Composition with one placeholder, and one file of that language beside it, needs no setting. */
function evidentPaste({ steps }: Composition, own: string, files: FileReader): { placeholder: string; file: string }[] {
  const [found, ...others] = steps.flatMap((step) => placeholderOf(step) ?? []);
  if (found === undefined || others.length > 0 || isInPackage(own)) return [];
  const beside = [...files.keys(folderOf(own))].filter(
    (file) => folderOf(file) === folderOf(own) && found.fileName.test(file),
  );
  return beside.length === 1 ? beside.map((file) => ({ placeholder: found.word, file: basename(file) })) : [];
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
