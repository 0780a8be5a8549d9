import { defineConfig } from 'vitest/config';
import { sharedShapes } from './scripts/object-spreads.ts';

/** These replace or reload modules, or set back the clock that ids follow, so each needs its own copies of the modules. */
const ISOLATED = [
  'test/diagnostics/shortcuts.test.ts',
  'test/fetch/proxies.test.ts',
  'test/repository/deferred-schemas.test.ts',
  'test/store/retention.test.ts',
];

export default defineConfig({
  plugins: [sharedShapes],
  test: {
    // Tests that run the command or the sandbox need the current build.
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/outside-ci.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/services', ...ISOLATED],
          maxWorkers: '100%',
          // Loading the engine and warming it up takes longer than most files' tests.
          isolate: false,
        },
      },
      { extends: true, test: { name: 'unit-isolated', include: ISOLATED, maxWorkers: '100%' } },
      { extends: true, test: { name: 'services', include: ['test/services/**/*.test.ts'] } },
    ],
  },
});
