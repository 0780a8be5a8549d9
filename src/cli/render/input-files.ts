import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { compareBytewise, type JsonObject } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest, readManifests } from '../../manifests/manifest.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { fileText } from '../../support/file-text.ts';

/** Reads the files that a command line names, and keeps their text for excerpts. */
export class InputFiles {
  readonly texts = new Map<string, string>();

  text(file: string): string {
    const text = this.texts.get(file) ?? readable(file, () => fileText(readFileSync(file)));
    this.texts.set(file, text);
    return text;
  }

  /** For a file that a diagnostic names, which a function may have read. */
  textIfAny(file: string): string | undefined {
    return this.texts.get(file) ?? (existsSync(file) && statSync(file).isFile() ? this.text(file) : undefined);
  }

  /** The first document of a file, which is all that `crossplane render` reads. */
  first(file: string, what: string): Manifest {
    const [manifest] = readManifests(file, this.text(file));
    if (manifest === undefined)
      throw new InputError('empty-file', `cannot load ${what}: the file holds no document`, { file, line: 1 });
    return manifest;
  }

  /** Every document of some files, or of the YAML files directly in some folders. */
  all(...targets: readonly (string | undefined)[]): Manifest[] {
    return targets
      .filter((target) => target !== undefined)
      .flatMap((target) => (readable(target, () => statSync(target)).isDirectory() ? yamlFilesIn(target) : [target]))
      .flatMap((file) => readManifests(file, this.text(file)));
  }

  jsonBelow(folder: string): Manifest[] {
    const names = readable(folder, () => readdirSync(folder, { recursive: true, encoding: 'utf8' }));
    const files = names.filter((name) => name.endsWith('.json')).sort(compareBytewise);
    if (files.length === 0) throw new InputError('unreadable-file', `no JSON files found in "${folder}"`);
    return this.all(...files.map((name) => path.join(folder, name)));
  }
}

export function expect(manifest: Manifest, is: (object: JsonObject) => boolean, what: string): Manifest {
  if (is(manifest.object)) return manifest;
  throw new InputError(
    'wrong-kind',
    `not ${what}: ${kindOf(manifest.object)}/${nameOf(manifest.object)}`,
    locate(manifest, ['kind']),
  );
}

function yamlFilesIn(folder: string): string[] {
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /\.ya?ml$/.test(entry.name))
    .map((entry) => path.join(folder, entry.name))
    .sort(compareBytewise);
  if (files.length === 0) throw new InputError('unreadable-file', `no YAML files found in "${folder}" (.yaml or .yml)`);
  return files;
}

function readable<Result>(target: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new InputError('unreadable-file', `cannot read "${target}": ${messageOf(error)}`);
  }
}
