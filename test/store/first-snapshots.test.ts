import { rmSync } from 'node:fs';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { openSnapshots } from '../../src/jobs/check-snapshots.ts';
import { openStore } from '../../src/store/store.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { bundleOf } from '../support/manifests.ts';
import { scratchFolder } from '../support/service.ts';
import { encoded, inProcess, liveResource, liveXr, manifestsIn, secret } from '../support/snapshots.ts';

it('a snapshot of the first format opens whole, with stand-ins for its Secrets', async () => {
  const dataFolder = withEmptyDatabase(scratchFolder());
  const store = await openStore({ dataFolder }, pino({ enabled: false }));
  onTestFinished(() => store.close().then(() => rmSync(dataFolder, { recursive: true })));
  const item = (name, spec) => `- {apiVersion: example.org/v1, kind: XApp, metadata: {name: ${name}}, spec: ${spec}}\n`;
  const files = bundleOf({
    'fleet.yaml': [
      liveXr('shop'),
      liveResource(liveXr('shop'), 'db'),
      secret('login', { password: 'planted-password' }),
    ],
    // The alias is in another piece than its anchor.
    'aliases.yaml': `kind: List\nitems:\n${item('a', `&spec {filler: ${'x'.repeat(2 ** 20)}}`)}${item('b', '*spec')}`,
  });
  const batch = store.blobs.batch(null);
  const snapshotBlob = await batch.addBundle(files);
  await store.prisma.$transaction((transaction) => batch.write(transaction));

  const [snapshot] = await openSnapshots(store, inProcess, { snapshotBlob, snapshotTakenAt: new Date() });
  const objects = (await manifestsIn(snapshot)).map(({ object }) => object);
  expect(objects.map(({ metadata }) => metadata.name)).toEqual(['shop', 'shop-db', 'login', 'a', 'b']);
  expect(objects[2].data.password).toHaveLength(encoded('planted-password').length);
  expect(objects[2].data.password).not.toBe(encoded('planted-password'));
});
