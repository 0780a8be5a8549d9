import path from 'node:path';
import type { PythonBuild } from '../../engine/pipeline/program.ts';
import type { Mount } from '../isolation/bubblewrap.ts';
import { missingToolchain, toolchainMounts, type Workshop } from './workshop.ts';

export interface Python {
  readonly program: string;
  readonly version: string;
  readonly mounts: readonly Mount[];
}

/** The releases that each tool's images have. */
const BUILT_WITH = { crossplane: '3.13', up: '3.11' };
/** From the nearest to that. */
const NAMES = {
  crossplane: ['python3.13', 'python3.14', 'python3.12', 'python3', 'python3.11'],
  up: ['python3.11', 'python3', 'python3.12', 'python3.13', 'python3.14'],
};
const NEEDS_NEWER = /SyntaxError|AttributeError: module/;
const DESCRIBE = [
  'import json, os, sys',
  'print(json.dumps([os.path.realpath(sys._base_executable), sys.base_prefix, "%d.%d.%d" % sys.version_info[:3]]))',
].join('\n');

export async function findPython({ layout, versions }: PythonBuild, workshop: Workshop): Promise<Python> {
  for (const name of NAMES[layout]) {
    const answer = await workshop.ask(name, '-I', '-S', '-c', DESCRIBE);
    if (answer === undefined) continue;
    const [program = '', prefix = '', version = ''] = JSON.parse(answer) as string[];
    if (fitsVersions(version, versions))
      return {
        program,
        version,
        mounts: toolchainMounts(program, path.join(prefix, 'lib'), path.join(prefix, 'lib64')),
      };
  }
  throw missingToolchain(`Python ${versions}`.trim());
}

/** Code often uses more of the Python in its image than its `requires-python` says. */
export function doubtAboutPython({ version }: Python, { layout }: PythonBuild, failure: string): string | undefined {
  return NEEDS_NEWER.test(failure) && fitsVersions(version, `<${BUILT_WITH[layout]}`)
    ? `Its image would have Python ${BUILT_WITH[layout]}, and the PATH has only ${version}`
    : undefined;
}

/** For a release of Python itself, and a range such as `>=3.11,<3.14`. */
export function fitsVersions(version: string, range: string): boolean {
  const own = version.split('.').map(Number);
  return [...range.matchAll(/([<>=!~]=*)\s*(\d+(?:\.\d+)*)(\.\*)?/g)].every(([, operator, bound = '', isPrefix]) => {
    const parts = bound.split('.').map(Number);
    const orderOver = (length: number): number =>
      Math.sign(
        own
          .slice(0, length)
          .map((part, index) => part - (parts[index] ?? 0))
          .find(Boolean) ?? 0,
      );
    const order = orderOver(isPrefix ? parts.length : own.length);
    if (operator === '~=') return order >= 0 && orderOver(parts.length - 1) === 0;
    if (operator === '!=') return order !== 0;
    return operator?.includes(['<', '=', '>'][order + 1] ?? '');
  });
}
