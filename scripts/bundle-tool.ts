// Bundles a program of the project's own, such as the benchmark, with the source built as it is for users.
import { readFile } from 'node:fs/promises';
import { build, type Plugin } from 'esbuild';
import { SOURCE_FILE, withSharedShapes } from './object-spreads.ts';

const [entry = '', outfile] = process.argv.slice(2);

const sharedShapes: Plugin = {
  name: 'shared-shapes',
  setup: (bundler) =>
    bundler.onLoad({ filter: SOURCE_FILE }, async ({ path }) => ({
      contents: withSharedShapes(await readFile(path, 'utf8'), path),
      loader: 'ts',
    })),
};

await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  logLevel: 'error',
  plugins: [sharedShapes],
});
