import { expect } from 'vitest';
import { bucket, endless } from '../api/suites/inputs.ts';
import { xr } from './manifests.ts';
import { newProject, platform, textsOf } from './projects.ts';
import { endlessLoops, filesRunning } from './runaways.ts';
import { eventually } from './service.ts';

/** No runaway ends during a test, so whatever waits behind one never ends either. */
export const patientSettings = { CROSSCHECK_RENDER_SECONDS: '600' };

const xrs = (count) => textsOf({ 'xr.yaml': Array.from({ length: count }, (_, i) => xr({}, { name: `xr-${i}` })) });

/** `slots` is the concurrency of all workers together. They are left busy for good. */
export async function expectFairness(server, slots) {
  const [hog, other] = [await newProject(server), await newProject(server)];
  const [{ api: hogs }, { api: others }] = [await hog.token('submit'), await other.token('submit')];
  const expectWaiting = (kind, count) =>
    eventually(async () =>
      expect((await server.api.get('/metrics')).text).toContain(`crosscheck_queue_depth{kind="${kind}"} ${count}\n`),
    );

  for (let posted = 0; posted < slots + 2; posted++) await hogs.post('/v1/renders', endless);
  await expectWaiting('render', 2);
  for (const render of await Promise.all([others.render(bucket()), others.render(bucket())]))
    expect(render.status).toBe('succeeded');

  const files = { ...filesRunning(endlessLoops.template), ...xrs(100 * (slots + 3)) };
  const large = (await hogs.post(`${hog.route}/checks`, { files })).body;
  await expectWaiting('slice', 3);
  expect((await other.check({ files: { ...platform({ db: 1 }), ...xrs(120) } })).verdict).toBe('passed');

  await expectWaiting('render', 2);
  await expectWaiting('slice', 3);
  expect((await hogs.get('/v1/renders?status=running')).body.items).toHaveLength(slots);
  expect((await hogs.get(`/v1/checks/${large.id}`)).body.status).toBe('running');
}
