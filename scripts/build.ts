import { readdirSync, rmSync } from 'node:fs';
import { build } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { buildPages } from './build-pages.ts';
import './generate-client.ts';
import './generate-protocol.ts';

// Node spends about a millisecond on each file that it loads, and most renders take less than that. So what a render
// always needs goes into one file, small libraries included, and so does each language. The rest stays lazy.
const LOADED_TOGETHER = {
  engine: /src.(cli.render.run|tasks.tasks|functions.auto-ready.run)\.ts$/,
  'go-templating': /src.functions.go-templating.run\.ts$/,
  'patch-and-transform': /src.functions.patch-and-transform.run\.ts$/,
  kcl: /src.functions.kcl.run\.ts$/,
};

const installed = Object.keys(manifest.dependencies);

async function bundle(input: Record<string, string>, folder: string): Promise<void> {
  await build({
    input,
    platform: 'node',
    checks: { ineffectiveDynamicImport: false },
    external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
    transform: { target: 'node20' },
    output: {
      dir: 'dist',
      chunkFileNames: `${folder}/[name]-[hash].js`,
      sourcemap: true,
      comments: { legal: true, jsdoc: false },
      codeSplitting: { groups: Object.entries(LOADED_TOGETHER).map(([name, test]) => ({ name, test })) },
    },
  });
}

await buildPages();
for (const name of readdirSync('dist')) if (name !== 'pages') rmSync(`dist/${name}`, { recursive: true, force: true });

// Apart, so that neither loads what only the other needs.
await bundle({ crosscheck: 'src/cli/main.ts', 'memory-watch': 'src/cli/render/memory-watch.ts' }, 'command');
await bundle({ sandbox: 'src/tasks/main.ts', 'sandbox-watchdog': 'src/sandbox/watchdog.ts' }, 'sandbox');
