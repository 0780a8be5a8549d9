import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { buildPages } from './build-pages.ts';
import { bundlePrograms } from './bundle.ts';
import './generate-client.ts';
import './generate-protocol.ts';

const installed = Object.keys(manifest.dependencies);

function isLeftOut(id: string, importer = ''): boolean {
  // Its hundreds of files would take a third of a second to load, in each process that reads a crosscheck.yaml.
  if (id.startsWith('typebox') && importer.startsWith(path.resolve('src/config'))) return false;
  return installed.some((name) => id === name || id.startsWith(`${name}/`));
}

await buildPages();
for (const name of readdirSync('dist')) if (name !== 'pages') rmSync(`dist/${name}`, { recursive: true, force: true });
await bundlePrograms('dist', {
  external: isLeftOut,
  sourcemap: true,
});
