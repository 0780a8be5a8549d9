import path from 'node:path/posix';
import { compareBytewise, own } from '../../../manifests/json.ts';
import { UnsupportedError } from '../../../support/errors.ts';
import { quoteMeta } from '../../go/regexp.ts';
import { fail } from '../errors.ts';
import type { Run } from '../runtime/run.ts';
import { asText } from '../runtime/values.ts';
import { type Members, native, unavailable } from './native.ts';

/** The run's files stand for the whole file system. Their root is also the working directory. */
export function file(): Members {
  const writers = ['append', 'cp', 'delete', 'mkdir', 'mv', 'write'];
  return {
    read: native(['filepath'], ([name], run) => readFile(asText(name), run)),
    size: native(['filepath'], ([name], run) => Buffer.byteLength(readFile(asText(name), run))),
    exists: native(['filepath'], ([name], run) => exists(asText(name), run)),
    abs: native(['filepath'], ([name], run) =>
      exists(asText(name), run)
        ? `/${keyOf(asText(name))}`
        : fail(`Could not get the absolute path of ${asText(name)}`),
    ),
    glob: native(['pattern'], ([pattern], run) => glob(asText(pattern), run)),
    current: native([], (_, run) => path.join('/', run.at.source.file)),
    modpath: native([], (_, run) => path.join('/', run.program.root)),
    workdir: native([], () => '/'),
    read_env: native(['key'], ([key], run) => own(run.environment.variables, asText(key))),
    ...Object.fromEntries(writers.map((name) => [name, unavailable(`file.${name}`, 'files are read-only')])),
  };
}

export function readFile(name: string, run: Run): string {
  return (
    run.environment.files?.get(keyOf(name)) ?? fail(`failed to access the file '${name}': No such file or directory`)
  );
}

function keyOf(name: string): string {
  return path.resolve('/', name).slice(1);
}

/** Every file, and every folder that holds one. */
function entriesOf(run: Run): Set<string> {
  const entries = new Set<string>();
  for (const key of run.environment.files?.keys() ?? []) {
    for (let entry = key; entry !== '.' && entry !== '/'; entry = path.dirname(entry)) entries.add(entry);
  }
  return entries;
}

function exists(name: string, run: Run): boolean {
  return name !== '' && (keyOf(name) === '' || entriesOf(run).has(keyOf(name)));
}

function glob(pattern: string, run: Run): string[] {
  if (pattern.includes('[')) throw new UnsupportedError('file.glob does not support [character classes]');
  const wildcards: Readonly<Record<string, string>> = { '**/': '(?:[^/]+/)*', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const source = keyOf(pattern).replace(/\*\*\/?|[^]/g, (piece) => wildcards[piece] ?? quoteMeta(piece));
  const matcher = new RegExp(`^${source}$`);
  const found = [...entriesOf(run)].filter((entry) => matcher.test(entry)).sort(compareBytewise);
  return pattern.startsWith('/') ? found.map((entry) => `/${entry}`) : found;
}
