import { KEY_ANNOTATION } from '../../engine/crossplane.ts';
import { isManifestFile } from '../../engine/roles.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Bundle } from '../../support/bundle.ts';
import type { SandboxedInput } from '../sandboxed-check.ts';
import type { Tasks } from '../tasks.ts';
import { snapshotsOfFiles } from './clusters-of-files.ts';
import { inChunks } from './export-text.ts';

/** Up to this size an export is a file like any other, whose changes a check compares. */
const LARGE_CHARACTERS = 4_000_000;

/**
 * Takes large exports out of a check's files, where every process would parse them whole, and reads them as snapshots
 * unless the check has some already. The base's version counts, so that a change cannot choose what it is checked against.
 */
export async function withExportsAsSnapshots(sandbox: Sandbox<Tasks>, input: SandboxedInput): Promise<SandboxedInput> {
  const { head, base, snapshots = [] } = input;
  const inBase = base ? exportsIn(base) : [];
  const exports = snapshots.length > 0 ? [] : inBase.length > 0 ? inBase : exportsIn(head);
  const files = exports.map(([path, text]) => ({ path, text: inChunks(text) }));
  return withoutExports({ ...input, snapshots: [...snapshots, ...(await snapshotsOfFiles(sandbox, files))] });
}

export function withoutExports(input: SandboxedInput): SandboxedInput {
  const without = (bundle: Bundle): Bundle => {
    const exports = new Set(exportsIn(bundle).map(([file]) => file));
    return exports.size === 0 ? bundle : new Map([...bundle].filter(([file]) => !exports.has(file)));
  };
  return { ...input, head: without(input.head), base: input.base && without(input.base) };
}

function exportsIn(bundle: Bundle): [file: string, text: string][] {
  return [...bundle].filter(([file, text]) => text.length > LARGE_CHARACTERS && isManifestFile(file) && isExport(text));
}

/** Only an API server gives objects a time of creation, and in an export most of them are composed resources. */
function isExport(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const live = count(/creationTimestamp"?: ?["']?\d/g);
  const composed = count(new RegExp(`[\\s"{]${KEY_ANNOTATION}"?:`, 'g'));
  return composed > 0 && live >= composed && composed * 2 >= live;
}
