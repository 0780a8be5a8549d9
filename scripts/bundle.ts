import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin, type RolldownOutput } from 'rolldown';
import { sharedShapes } from './object-spreads.ts';

/** With the hashes in the names of its chunks, this makes the text of an entry stand for the whole build. */
const LIBRARIES = hash('sha256', readFileSync('package-lock.json'));

// Node spends about a millisecond on each file that it loads, and most renders take less than that. So what a render
// always needs goes into one file, small libraries included, and so does each language. The rest stays lazy.
const LOADED_TOGETHER = {
  engine: /src.(cli.render.run|tasks.tasks|functions.auto-ready.run)\.ts$/,
  'go-templating': /src.functions.go-templating.run\.ts$/,
  'patch-and-transform': /src.functions.patch-and-transform.run\.ts$/,
  kcl: /src.functions.kcl.run\.ts$/,
};

/** Bundled apart, so that neither loads what only the other needs. */
const PROGRAMS = {
  command: { crosscheck: 'src/cli/main.ts', 'memory-watch': 'src/cli/render/memory-watch.ts' },
  sandbox: { sandbox: 'src/tasks/main.ts', 'sandbox-watchdog': 'src/sandbox/watchdog.ts' },
};

/** V8 reads a large table several times as fast from JSON as from a literal. */
const tablesAsText: Plugin = {
  name: 'tables-as-text',
  transform: {
    filter: { id: /src.*tables.*\.json$/ },
    handler: (json) => ({
      code: `export default JSON.parse(${JSON.stringify(json)});`,
      moduleType: 'js',
      map: { mappings: '' },
    }),
  },
};

export async function bundlePrograms(
  dir: string,
  { sourcemap, ...options }: Pick<BuildOptions, 'external' | 'plugins' | 'onLog'> & { readonly sourcemap: boolean },
): Promise<RolldownOutput[]> {
  const outputs: RolldownOutput[] = [];
  for (const [folder, input] of Object.entries(PROGRAMS)) {
    const output = await build({
      ...options,
      input,
      plugins: [sharedShapes, tablesAsText, options.plugins],
      platform: 'node',
      checks: { ineffectiveDynamicImport: false },
      transform: { target: 'node20' },
      output: {
        dir,
        chunkFileNames: `${folder}/[name]-[hash].js`,
        sourcemap,
        footer: ({ isEntry }) => (isEntry ? `// Libraries: ${LIBRARIES}` : ''),
        // With any other character, V8 keeps a whole file at two bytes for each.
        charset: 'ascii',
        comments: { legal: true, jsdoc: false },
        codeSplitting: { groups: Object.entries(LOADED_TOGETHER).map(([name, test]) => ({ name, test })) },
      },
    });
    outputs.push(output);
  }
  return outputs;
}
