import { KEY_ANNOTATION } from '../../engine/crossplane.ts';
import { isManifestFile } from '../../engine/roles.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Bundle } from '../../support/bundle.ts';
import type { SandboxedInput } from '../checks/sandboxed-check.ts';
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
  const { rest, exports } = splitExports(input);
  if (rest.snapshots?.length) return rest;
  const files = [...exports].map(([path, text]) => ({ path, text: inChunks(text) }));
  return { ...rest, snapshots: await snapshotsOfFiles(sandbox, files) };
}

/** An export that is large on one side leaves both, or all its XRs would look added or removed. */
export function splitExports(input: SandboxedInput): { rest: SandboxedInput; exports: Bundle } {
  const { head, base } = input;
  const large = [...head, ...(base ?? [])].filter(
    ([file, text]) => text.length > LARGE_CHARACTERS && isManifestFile(file),
  );
  const paths = new Set(large.filter(([, text]) => isExport(text)).map(([file]) => file));
  if (paths.size === 0) return { rest: input, exports: new Map() };
  const split = (bundle: Bundle): [others: Bundle, exports: Bundle] => {
    const exports = new Map([...bundle].filter(([file, text]) => paths.has(file) && isExport(text)));
    return [new Map([...bundle].filter(([file]) => !exports.has(file))), exports];
  };
  const [ofHead, inHead] = split(head);
  const [ofBase, inBase] = base ? split(base) : [];
  return { rest: { ...input, head: ofHead, base: ofBase }, exports: inBase?.size ? inBase : inHead };
}

/** Only an API server gives objects a time of creation, and in an export of a fleet many are composed resources. */
function isExport(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const live = count(/creationTimestamp"?: ?["']?\d/g);
  const composed = count(new RegExp(`[\\s"{]${KEY_ANNOTATION}"?:`, 'g'));
  return composed > 0 && live >= composed && composed * 10 >= live;
}
