import type { SourceCode } from '../../engine/pipeline/program.ts';
import { fromRoot } from '../../functions/sources.ts';
import { SYSTEM } from '../isolation/bubblewrap.ts';
import { GO_CACHES } from '../prune.ts';
import { GO_TRACER, modulesIn, spansInGoRecords } from '../tracing/go.ts';
import { blameCode, inside, mountSources } from './sources.ts';
import {
  type Job,
  missingToolchain,
  type Runnable,
  SYSTEM_PATH,
  toolchainMounts,
  type Workshop,
  withoutLogins,
} from './workshop.ts';

/** With no C compiler and no version control, building runs nothing but Go's own tools. So builds can share caches. */
const SETTINGS = {
  CGO_ENABLED: '0',
  GOVCS: '*:off',
  GOFLAGS: '-buildvcs=false -modcacherw',
  GOMODCACHE: '/cache/modules',
  GOCACHE: '/cache/builds',
  GOPATH: '/cache/path',
  GOWORK: 'off',
};

export async function prepareGo(code: SourceCode, workshop: Workshop): Promise<Runnable> {
  const answer = await workshop.ask('go', 'env', 'GOROOT', 'GOVERSION', 'GOPROXY', 'GOTOOLCHAIN');
  if (answer === undefined) throw missingToolchain('Go');
  const [root = '', version, proxy = '', toolchain = ''] = answer.split('\n');
  const id = JSON.stringify([code.digest, version, GO_TRACER]);
  const modules = code.command ? [] : modulesIn(code.files);
  const isTraced = modules.length > 0;
  const cover = ['-cover', '-covermode=atomic', `-coverpkg=${modules.map(({ name }) => `${name}/...`).join(',')}`];
  const cwd = inside(code.folder);
  return {
    id,
    sdk: 'Go',
    tracing: isTraced ? { files: code.files, columns: 'bytes', spansIn: spansInGoRecords(modules) } : undefined,
    async launch() {
      const sources = await mountSources(isTraced ? withTracer(code) : code, workshop);
      const built = await workshop.shelf.get('go-builds', id, async (folder) => {
        workshop.options.onWork?.(`Building ${code.folder || '.'}`);
        const { offline } = workshop.options;
        const job: Job = {
          command: [`${root}/bin/go`, 'build', ...(isTraced ? cover : []), '-o', '/built/function', '.'],
          cwd,
          env: {
            ...SETTINGS,
            PATH: SYSTEM_PATH,
            GOTOOLCHAIN: toolchain,
            GOPROXY: offline ? 'off' : withoutLogins(proxy),
          },
          mounts: [
            ...toolchainMounts(root),
            sources,
            { from: await workshop.shelf.shared(GO_CACHES), to: '/cache', isWritable: true },
            { from: folder, to: '/built', isWritable: true },
          ],
        };
        const failure = 'cannot be built';
        await (offline ? workshop.run(failure, job) : workshop.download(failure, job)).catch(blameCode(code));
      });
      return {
        command: code.command ?? ['function'],
        cwd,
        env: { PATH: `/built:${SYSTEM_PATH}`, GOCOVERDIR: '/tmp' },
        base: SYSTEM,
        mounts: [sources, { from: built.folder, to: '/built' }],
      };
    },
  };
}

function withTracer(code: SourceCode): SourceCode {
  const files = new Map(code.files).set(fromRoot(code.folder, 'crosscheck_tracer.go'), GO_TRACER);
  return { ...code, files, digest: code.digest + GO_TRACER };
}
