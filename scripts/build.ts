import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { buildPages } from './build-pages.ts';
import { bundlePrograms } from './bundle.ts';
import { digestOf, filesIn } from './digest.ts';
import './generate-client.ts';
import './generate-protocol.ts';

const STAMP = 'dist/sources.sha256';

const installed = Object.keys(manifest.dependencies);

function isLeftOut(id: string, importer = ''): boolean {
  // Its hundreds of files would take a third of a second to load, in each process that reads a crosscheck.yaml.
  if (id.startsWith('typebox') && importer.startsWith(path.resolve('src/config'))) return false;
  return installed.some((name) => id === name || id.startsWith(`${name}/`));
}

await buildPages();

const digest = digestOf(['package.json', 'package-lock.json', 'tsconfig.json', ...['scripts', 'src'].flatMap(filesIn)]);
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digest) {
  rmSync(STAMP, { force: true });
  for (const name of readdirSync('dist')) if (name !== 'pages') rmSync(`dist/${name}`, { recursive: true });
  await bundlePrograms('dist', { external: isLeftOut, sourcemap: true });
  // npm sets this only when it makes a link, which a later build would otherwise break.
  chmodSync(manifest.bin.crosscheck, 0o755);
  writeFileSync(STAMP, digest);
}
