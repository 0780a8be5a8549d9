import { rmSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { openPage, startBrowser } from '../support/browser.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { adminToken, scratchFolder, startServer } from '../support/service.ts';
import { startPostgres, startRedis } from './servers.ts';

/** A service on the `embedded` store, or on `postgres` with Redis. PAGES_STORE overrides a test file's own choice. */
async function startPagesService(usualStore) {
  const store = process.env.PAGES_STORE ?? usualStore;
  if (store !== 'embedded' && store !== 'postgres') throw new Error('PAGES_STORE must be embedded or postgres.');
  const folder = scratchFolder();
  let postgres, redis, service;
  async function stop() {
    await service?.stop();
    await Promise.all([postgres?.remove(), redis?.remove()]);
    rmSync(folder, { recursive: true });
  }
  try {
    if (store === 'postgres') {
      postgres = await startPostgres();
      redis = await startRedis();
    } else withEmptyDatabase(folder);
    service = await startServer({ CROSSCHECK_DATA_DIR: folder, DATABASE_URL: postgres?.url, REDIS_URL: redis?.url });
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...service, stop };
}

/** A service and a browser for the tests of one file. `service` is filled in before they run. */
export function usePages(usualStore) {
  const service = {};
  let browser;
  beforeAll(async () => {
    Object.assign(service, await startPagesService(usualStore));
    browser = await startBrowser();
  });
  afterAll(() => Promise.all([browser?.close(), service.stop?.()]));
  const visit = (address, { token = adminToken, ...options } = {}) =>
    openPage(browser, `${service.url}${address}#token=${token}`, options);
  return { service, visit };
}

export const phone = { viewport: { width: 375, height: 667 } };

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const link = (scope, name) => scope.getByRole('link', { name });
export const region = (scope, name) => scope.getByRole('region', { name });
export const heading = (page) => page.getByRole('heading', { level: 1 });

/** Where an element is in the window, in whole pixels. */
export const topOf = (locator) => locator.evaluate((element) => Math.round(element.getBoundingClientRect().top));
