import type { Note } from '../../functions/function.ts';
import { MissingSourceError } from '../../functions/sources.ts';
import { stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Step } from '../composition.ts';

/** The fields that hold a program, in function-kcl and function-go-templating, and the files that are such programs. */
const CODE_FIELDS = [
  { path: ['spec', 'source'], fileName: /(?<!_test)\.k$/ },
  { path: ['inline', 'template'], fileName: /\.(go)?tmpl$/ },
];
const LONGEST = 500;
/** One word with the marks of envsubst, sed or the like, such as `${CODE}`, `__CODE__` or `CODE_HERE`. */
const PLACEHOLDER = /^(\$\{?\w+\}?|\$\([\w./ -]+\)|(__|@@?|%%?|<<?)[\w./:-]+(__|@@?|%%?|>>?)|[A-Z][A-Z\d_]{3,})$/;

/** A step's whole program, imports aside, where that is a mark for a build to replace. */
export interface Placeholder {
  readonly word: string;
  readonly path: Path;
  readonly fileName: RegExp;
}

export function placeholderOf({ input }: Step): Placeholder | undefined {
  for (const field of CODE_FIELDS) {
    const code = stringAt(input, ...field.path);
    const word = code.length > LONGEST ? '' : code.replaceAll(/^\s*(#|import ).*/gm, '').trim();
    if (PLACEHOLDER.test(word)) return { ...field, word };
  }
  return undefined;
}

/** Running a placeholder would prove nothing. */
export function refusePlaceholder(step: Step, note: (note: Note) => void): void {
  const { word, path } = placeholderOf(step) ?? {};
  if (path === undefined) return;
  note({ kind: 'failure', origin: { path } });
  throw new MissingSourceError(
    `${word} stands for code that a build pastes in. Name its file, as seen from the Composition, in crosscheck.yaml:\n` +
      `  paste:\n    - { placeholder: ${JSON.stringify(word)}, file: FILE }`,
  );
}
