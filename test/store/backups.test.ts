import { readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { bucketNamed } from '../api/suites/inputs.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { embeddedService, runToEnd } from '../support/service.ts';

const refusal = (reason) => ({ code: 1, output: expect.stringMatching(new RegExp(`^crosscheck: .*${reason}.*\n$`)) });

it('a backup restores the service with its key, and never from damage or over data', async () => {
  const [original, copy] = [embeddedService({}, { isNew: true }), embeddedService({}, { isNew: true })];
  const backup = path.join(original.scratch, 'backups/today');
  expect(await runToEnd(['backup', backup], original.env)).toEqual(refusal('There is no database'));

  withEmptyDatabase(original.env.CROSSCHECK_DATA_DIR);
  const server = await original.start();
  const render = await server.api.render(bucketNamed('"line\\u2028and\\nline \\\\ é"'));
  expect(await runToEnd(['backup', backup], original.env)).toEqual(refusal('Another Crosscheck process'));
  await server.stop();
  expect(await runToEnd(['backup', backup], original.env)).toMatchObject({ code: 0 });
  expect(statSync(backup).mode & 0o777).toBe(0o700);
  expect(await runToEnd(['backup', backup], original.env)).toEqual(refusal('exists already'));
  expect(await runToEnd(['restore', backup], original.env)).toEqual(refusal('already has tables'));

  const file = path.join(backup, 'database.jsonl');
  const whole = readFileSync(file, 'utf8');
  for (const damaged of [whole.slice(0, whole.length / 2), whole.replace('XBucket', 'XBasket')]) {
    writeFileSync(file, damaged);
    expect(await runToEnd(['restore', backup], copy.env)).toEqual(refusal('cut short or damaged'));
  }
  writeFileSync(file, whole);
  expect(await runToEnd(['restore', backup], copy.env)).toMatchObject({ code: 0 });
  expect((await (await copy.start()).api.get(`/v1/renders/${render.id}`)).body).toEqual(render);
});
