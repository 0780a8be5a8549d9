import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bucket } from '../api/suites/inputs.ts';
import { codesOf } from '../support/check.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { endlessLoops, filesRunning, memoryBombs } from '../support/runaways.ts';
import { scratchFolder, startServer } from '../support/service.ts';

describe.each([
  ['time-limit', endlessLoops, { CROSSCHECK_RENDER_SECONDS: '4' }],
  ['memory-limit', memoryBombs, { CROSSCHECK_RENDER_MEGABYTES: '96', CROSSCHECK_RENDER_SECONDS: '100' }],
])('the %s', (code, runaways, limits) => {
  let folder;
  let service;

  beforeAll(async () => {
    folder = withEmptyDatabase(scratchFolder());
    // One job at a time, so that a runaway that kept its slot would hold up the next render.
    service = await startServer({ CROSSCHECK_DATA_DIR: folder, CROSSCHECK_CONCURRENCY: '1', ...limits });
  });

  afterAll(async () => {
    await service.stop();
    rmSync(folder, { recursive: true });
  });

  it.each(Object.entries(runaways))('fails a runaway %s, and the next render succeeds', async (_, pipeline) => {
    expect(codesOf(await service.api.render({ files: filesRunning(pipeline) }))).toEqual([code]);
    expect((await service.api.render(bucket())).status).toBe('succeeded');
  });
});
