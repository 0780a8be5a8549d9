import { defineConfig } from 'vitest/config';
import { sharedShapes } from './scripts/object-spreads.ts';
import { SlowFirst } from './test/support/set-up/order.ts';

/** These replace or reload modules, or set back the clock that ids follow, so each needs its own copies of the modules. */
const ISOLATED = [
  'test/diagnostics/shortcuts.test.ts',
  'test/fetch/proxies.test.ts',
  'test/repository/deferred-schemas.test.ts',
  'test/store/retention.test.ts',
];

const common = {
  setupFiles: 'test/support/set-up/outside-ci.ts',
  testTimeout: 120_000,
  hookTimeout: 120_000,
  maxWorkers: '100%',
  // The first is as in the service. The second spares most collections of short-lived values.
  execArgv: ['--wasm-tiering-budget=200000000', '--max-semi-space-size=32'],
};

const shared = {
  ...common,
  // Loading the engine and warming it up takes longer than most files' tests.
  isolate: false,
  // Node loads the modules itself. Through Vite, each use of an import is a call, which slows the engine.
  execArgv: [...common.execArgv, '--disable-warning=DEP0205', '--import', './test/support/set-up/register.js'],
  experimental: { viteModuleRunner: false, nodeLoader: false },
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/set-up/global.ts',
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/services', ...ISOLATED],
        },
      },
      { plugins: [sharedShapes], test: { ...common, name: 'unit-isolated', include: ISOLATED } },
      { test: { ...shared, name: 'services', include: ['test/services/**/*.test.ts'] } },
    ],
  },
});
