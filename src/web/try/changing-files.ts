// No text is lost here without a question. Each change gives nothing if the user declines.
import { counted } from '../ui/words.ts';
import { type Files, hasComposition, type Reading, someOf } from './dropped-files.ts';

export const isBlank = (files: Files): boolean => Object.values(files).every((text) => text.trim() === '');

const withText = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).filter(([, text]) => text.trim() !== ''));

/** A drop with a Composition of its own takes the place of an example, and a folder with one that of any other. */
export function placeDropped(
  present: Files,
  { files, isFolder }: Reading,
  isExample: boolean,
): { files: Files; replacesAll: boolean } | undefined {
  if (isBlank(present)) return { files, replacesAll: false };
  if (isExample && (isFolder || hasComposition(files))) return { files, replacesAll: true };
  if (isFolder && hasComposition(files) && hasComposition(present)) {
    const question = `Open this folder in place of the ${counted(Object.keys(present).length, 'file')} here?`;
    return confirm(question) ? { files, replacesAll: true } : undefined;
  }
  const lost = Object.entries(withText(present)).filter(
    ([name, text]) => Object.hasOwn(files, name) && files[name] !== text,
  );
  const isAllowed = lost.length === 0 || confirm(`Replace the text of ${someOf(lost.map(([name]) => name))}?`);
  return isAllowed ? { files: { ...present, ...files }, replacesAll: false } : undefined;
}

export function removeFile(files: Files, name: string): Files | undefined {
  if (files[name]?.trim() && !confirm(`Remove ${name} and its text?`)) return undefined;
  return Object.fromEntries(Object.entries(files).filter(([file]) => file !== name));
}

export function renameFile(files: Files, name: string, renamed: string): Files {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [file === name ? renamed : file, text]));
}

/** Asks until the answer is a path that no other file has. */
export function askForPath(files: Files, current = ''): string | undefined {
  let question = 'The path of the file, such as templates/bucket.yaml:';
  for (let answer: string | null = current; ; ) {
    answer = prompt(question, answer);
    if (answer === null) return undefined;
    const parts = answer.split(/[/\\]/).map((part) => part.trim());
    const path = parts.filter((part) => part !== '' && part !== '.').join('/');
    if (path === '' || path === current) return undefined;
    if (parts.includes('..')) question = 'A path cannot have "..". Give it from the folder that holds all the files:';
    else if (Object.hasOwn(files, path)) question = `There is a ${path} already. Give another path:`;
    else return path;
  }
}
