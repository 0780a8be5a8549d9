import path from 'node:path';
import { counted } from '../src/support/text.ts';
import { write } from '../test/fetch/repository.ts';
import { inFolder, projectWith, python } from '../test/services/functions.ts';
import { bundleOf, xr } from '../test/support/manifests.ts';
import { bin, runWatched } from './measure.ts';
import { commitAll } from './workloads.ts';

const COUNTS = [1, 100, 1000];

/** Checks of an edit to a function in Python, by XRs that differ. The first installs the SDK, which the others find. */
export async function* timeRealFunctions(scratch: string): AsyncGenerator<{ what: string; seconds: number }> {
  process.env.CROSSCHECK_CACHE_DIR = path.join(scratch, 'cache');
  for (const [index, count] of [1, ...COUNTS].entries()) {
    const dir = path.join(scratch, `${index}`);
    const save = (files: object): void => write(dir, Object.fromEntries(bundleOf(files)));
    // No two checks share code, so none finds another's replies.
    const codeOf = (tier: string): object => python('db', `values["tier"] = "${tier}-${index}"`);
    const xrs = Array.from({ length: count }, (_, at) => xr({ size: at + 1 }, { name: `shop-${at}` }));
    save({ ...projectWith(codeOf('old')), 'examples/xr.yaml': xrs });
    commitAll(dir);
    save(inFolder('functions/db', codeOf('new')));

    const check = async (): Promise<number> => {
      const { seconds, stdout } = await runWatched([
        bin,
        'check',
        dir,
        '--base',
        'HEAD',
        '--run-functions',
        '--format',
        'json',
      ]);
      if (JSON.parse(stdout).groups[0].cases.length !== count) throw new Error('the check missed some XRs');
      return seconds;
    };
    if (index === 0) yield { what: '1 XR, with the installation', seconds: await check() };
    else for (const again of ['', ', again']) yield { what: `${counted(count, 'XR')}${again}`, seconds: await check() };
  }
}
