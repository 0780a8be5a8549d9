import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { diagnosticOfError } from '../../diagnostics/failure.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import type { InputError } from '../../support/errors.ts';
import { NOT_UTF8 } from '../../support/file-text.ts';

const CROSSPLANE_KINDS = ['Composition', 'CompositeResourceDefinition', 'Function', 'EnvironmentConfig'];
const KIND = /(?:^|[{,])[ \t\xa0-]*["']?kind["']?[ \t]*:[ \t\xa0]*["']?(\w+)/gm;
const API_VERSION = /\bapiVersion["']?[ \t]*:/;
const TEMPLATE_ACTION = /\{\{|\{%/;
const PLACEHOLDER = /\{\{|\{%|\$[{(]|<%|#@/;

export interface BrokenFiles {
  readonly all: Diagnostic[];
  /** Those that the base has too, unchanged. */
  readonly old: Diagnostic[];
}

/**
 * The files that do not parse. Repositories are full of YAML and JSON that is not for a cluster, so a file counts
 * only if it was or looks like an input. A new or changed one also counts if it looks like any Kubernetes object, or
 * if it is YAML that is not UTF-8 text.
 */
export function brokenFiles(head: Revision, base: Revision | undefined): BrokenFiles {
  const { ignored: _, ...inputs } = base?.documents.byRole ?? { ignored: [] };
  const wereInputs = new Set(Object.values(inputs).flatMap((manifests) => manifests.map(({ file }) => file)));
  const { xrKinds } = head;
  const inputKinds = new Set([...CROSSPLANE_KINDS, ...xrKinds.map((groupKind) => groupKind.split('.')[0])]);
  const brokenBefore = new Set([...(base?.documents.unreadable.keys() ?? [])].map((file) => base?.bundle.get(file)));

  const counts = (file: string, saved: string, { location }: InputError): boolean => {
    const isMisencoded = saved.includes(NOT_UTF8) || saved.includes('\0');
    // Without its zero bytes and byte-order mark, UTF-16 can be searched like any other text.
    const text = saved.replaceAll('\0', '').replaceAll(NOT_UTF8, '').replaceAll('\ufeff', '');
    const kinds = [...text.matchAll(KIND)].map(([, kind]) => kind);
    const failsAtTemplate = !isMisencoded && TEMPLATE_ACTION.test(text.split('\n')[(location?.line ?? 1) - 1] ?? '');
    if (wereInputs.has(file) || (kinds.some((kind) => inputKinds.has(kind)) && !failsAtTemplate)) return true;
    if (brokenBefore.has(saved)) return false;
    const isObject = kinds.length > 0 && API_VERSION.test(text);
    return isMisencoded ? isObject || /\.ya?ml$/i.test(file) : isObject && !PLACEHOLDER.test(text);
  };
  const all = [...head.documents.unreadable]
    .filter(([file, error]) => counts(file, head.bundle.get(file) ?? '', error))
    .map(([file, error]) => cannotBeRead(file, error));
  return { all, old: all.filter(({ file = '' }) => !wereInputs.has(file) && brokenBefore.has(head.bundle.get(file))) };
}

/** The errors of the files that hold some documents on one side, and do not parse on this one. */
export function brokenFilesOf(documents: readonly Manifest[], { documents: { unreadable } }: Revision): Diagnostic[] {
  return [...unreadable].flatMap(([file, error]) =>
    documents.some((document) => document.file === file) ? cannotBeRead(file, error) : [],
  );
}

function cannotBeRead(file: string, error: InputError): Diagnostic {
  return { ...diagnosticOfError(error), message: `${file} cannot be read: ${error.message}` };
}
