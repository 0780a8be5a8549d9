import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { bundleOf, composition, yaml } from './manifests.ts';

export const kclComposition = (source, dependencies?) =>
  composition([
    {
      step: 'kcl',
      functionRef: { name: 'function-kcl' },
      input: { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput', spec: { source, dependencies } },
    },
  ]);

export const folderComposition = (dirPath) =>
  composition([
    {
      step: 'resources',
      functionRef: { name: 'function-go-templating' },
      input: {
        apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
        kind: 'GoTemplate',
        source: 'FileSystem',
        fileSystem: { dirPath },
      },
    },
  ]);

/** A KCL program that composes one Database, whose size is an expression. */
export const kclDatabase = (size) =>
  `items = [{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "db", spec.forProvider.size = ${size}}]\n`;

export const provider = (reference) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind: 'Provider',
  metadata: { name: 'provider-db' },
  spec: { package: reference },
});

export function packageFiles(definitions, dependsOn = []) {
  const meta = {
    apiVersion: 'meta.pkg.crossplane.io/v1',
    kind: 'Provider',
    metadata: { name: 'db' },
    spec: { dependsOn },
  };
  return { 'package.yaml': yaml(meta, ...definitions) };
}

/** Answers from a table of sources, and lists what it was asked for. */
export function downloadsOf(sources) {
  const asked = [];
  const download = async ({ source }) => {
    asked.push(source);
    if (sources[source] === undefined) throw new Error('no such thing');
    return bundleOf(sources[source]);
  };
  return { download, asked };
}

/** A gzipped tar archive. An entry is a file's text, or `{ linkpath }`. */
export function tarball(entries) {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const content = Buffer.from(entry.linkpath ? '' : entry);
    const header = Buffer.alloc(512);
    const type = entry.linkpath ? 'SymbolicLink' : 'File';
    new Header({ path, type, linkpath: entry.linkpath, size: content.length, mode: 0o644 }).encode(header);
    return [header, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** Each changed field of a case, as `before -> after`. */
export const valuesOf = ({ changes }) =>
  changes.flatMap(({ fields }) => fields.map(({ before, after }) => `${before} -> ${after}`));

/** A Configuration's package. */
export function configurationFiles(documents, dependsOn = []) {
  const meta = { apiVersion: 'meta.pkg.crossplane.io/v1', kind: 'Configuration', metadata: { name: 'net' } };
  return { 'package.yaml': yaml({ ...meta, spec: { dependsOn } }, ...documents) };
}

/** The metadata of a repository that depends on some Configurations, each as `NAME:VERSION`. */
export const dependingOn = (...references) => ({
  apiVersion: 'meta.pkg.crossplane.io/v1',
  kind: 'Configuration',
  metadata: { name: 'shop' },
  spec: { dependsOn: references.map(configurationDependency) },
});

export function configurationDependency(reference) {
  const colon = reference.lastIndexOf(':');
  return { configuration: reference.slice(0, colon), version: reference.slice(colon + 1) };
}
