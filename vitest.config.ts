import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Tests that run the command or the sandbox need the current build.
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/outside-ci.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/services'] } },
      { extends: true, test: { name: 'services', include: ['test/services/**/*.test.ts'] } },
    ],
  },
});
