import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { digestOf, filesIn } from './digest.ts';

const PAGES_FOLDER = 'dist/pages';

const STAMP = path.join(PAGES_FOLDER, 'sources.sha256');

/** Bundles src/web, unless nothing that goes into it has changed. */
export async function buildPages(): Promise<void> {
  const digest = digestOf(['package-lock.json', 'scripts/build-pages.ts', ...['src/web', 'examples'].flatMap(filesIn)]);
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digest) return;

  // A test runner sets this to "test", which would bundle React's slow development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    root: 'src/web',
    configFile: false,
    logLevel: 'warn',
    build: {
      outDir: path.resolve(PAGES_FOLDER),
      emptyOutDir: true,
      // The content security policy allows no data: addresses.
      assetsInlineLimit: 0,
      // The first with light-dark().
      target: ['chrome123', 'firefox120', 'safari17.5'],
      license: { fileName: 'licenses.md' },
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
  writeFileSync(STAMP, digest);
}
