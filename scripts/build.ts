import { readdirSync, rmSync } from 'node:fs';
import manifest from '../package.json' with { type: 'json' };
import { buildPages } from './build-pages.ts';
import { bundlePrograms } from './bundle.ts';
import './generate-client.ts';
import './generate-protocol.ts';

const installed = Object.keys(manifest.dependencies);

await buildPages();
for (const name of readdirSync('dist')) if (name !== 'pages') rmSync(`dist/${name}`, { recursive: true, force: true });
await bundlePrograms('dist', {
  external: (id) => installed.some((name) => id === name || id.startsWith(`${name}/`)),
  sourcemap: true,
});
