import { type JsonObject, objectAt, own } from '../../manifests/json.ts';
import type { Path, Position } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { environmentKey } from '../environment.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { failsWithout } from '../releases/missed-change.ts';
import { derivedFrom, findSource, originIn, type SourceTree } from '../sources.ts';
import { templateFilesIn } from './folder.ts';
import type { Input } from './input.ts';

/** The one text that a step runs. Several templates or files are joined into it, and so share their variables. */
export interface TemplateSource {
  readonly text: string;
  /** The field of the input that holds or names the text. */
  readonly origin: Origin;
  /** The pieces of the text that the user can be pointed to. */
  readonly parts: readonly Part[];
}

interface Part {
  readonly text: string;
  originOf(position: Position): Origin;
}

const SEPARATOR = '\n---\n';

const lineCounts = new WeakMap<Part, number>();
const inlineSources = new WeakMap<Input, TemplateSource>();

/** Gives the very same source again where it cannot have changed. Throws a `Fatal`. */
export function readSource(
  input: Input,
  context: JsonObject | undefined,
  host: FunctionHost,
  defaultFolder: string | undefined,
): TemplateSource {
  switch (input.source ?? '') {
    case 'Inline':
      return remembered(inlineSources, input, readInline);
    case 'FileSystem':
      return readFolderOnce(input, host, input.fileSystem?.dirPath, ['fileSystem', 'dirPath']);
    case 'Environment':
      if (failsWithout(host, goTemplating.changes.environmentSource, { path: ['source'] }))
        refuse('invalid source: Environment', ['source']);
      return readEnvironment(input.environment?.key, context);
    case '':
      return defaultFolder && !failsWithout(host, goTemplating.changes.defaultSource, { path: [] })
        ? readFolderOnce(input, host, defaultFolder, [])
        : refuse('source is required', []);
    default:
      return refuse(`invalid source: ${input.source}`, ['source']);
  }
}

/** Where a place in the joined text lies in what the user wrote. */
export function originAt({ parts, origin }: TemplateSource, position: Position): Origin {
  let { line } = position;
  for (const part of parts) {
    const lines = remembered(lineCounts, part, ({ text }) => text.split('\n').length);
    if (line <= lines) return part.originOf({ ...position, line });
    // An error in the separator, or at the very end, belongs to the last line before it.
    if (line === lines + 1 || part === parts.at(-1)) return part.originOf({ line: lines });
    line -= lines + 1;
  }
  return origin;
}

function refuse(message: string, path: Path): never {
  throw new Fatal(`invalid function input: ${message}`, { path });
}

function readInline({ inline: { template, templates = [] } = {} }: Input): TemplateSource {
  if (template) {
    const origin = { path: ['inline', 'template'] };
    return { text: template, origin, parts: [inlinePart(template, origin.path)] };
  }
  if (templates.length === 0) refuse('inline.template or inline.templates should be provided', ['inline']);
  const path = ['inline', 'templates'];
  const parts = templates.map((text, index) => inlinePart(text, [...path, index]));
  return { text: templates.join(SEPARATOR), origin: { path }, parts };
}

function readFolderOnce(input: Input, host: FunctionHost, dirPath: string | undefined, path: Path): TemplateSource {
  if (!dirPath) refuse('fileSystem.dirPath should be provided', ['fileSystem']);
  return derivedFrom(host.files, input, dirPath, () => readFolder(host, dirPath, path));
}

function readFolder(host: FunctionHost, dirPath: string, path: Path): TemplateSource {
  const tree = findFolder(host, dirPath, path);
  const files = templateFilesIn(tree, dirPath);
  if (files === undefined) {
    refuse(`cannot read tmpl from the folder {${dirPath}}: open ${dirPath}: no such file or directory`, path);
  }
  const parts = files.map(
    (file): Part => ({
      text: tree.files.get(file) ?? '',
      originOf: (position) => originIn(tree, file, position) ?? { path },
    }),
  );
  return { text: parts.map(({ text }) => text + SEPARATOR).join(''), origin: { path }, parts };
}

function findFolder(host: FunctionHost, dirPath: string, path: Path): SourceTree {
  try {
    return findSource(host.files, dirPath);
  } catch (error) {
    host.note({ kind: 'failure', origin: { path } });
    throw error;
  }
}

function inlinePart(text: string, path: Path): Part {
  return { text, originOf: (position) => ({ path, position }) };
}

function readEnvironment(key: string | undefined, context: JsonObject | undefined): TemplateSource {
  if (!key) refuse('environment.key should be provided', ['environment']);
  const path = ['environment', 'key'];
  const environment = objectAt(context, environmentKey);
  const text = own(environment, key);
  if (typeof text === 'string') return { text, origin: { path }, parts: [] };
  const problem = environment
    ? `key: ${key} ${text === undefined ? 'does not exist' : 'value is not a string'}`
    : `${environmentKey} key does not exist in context`;
  return refuse(`cannot read tmpl from the environment: ${problem}`, path);
}
