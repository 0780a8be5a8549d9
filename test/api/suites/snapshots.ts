import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { yaml } from '../../support/manifests.ts';
import { losesReplica, newProject } from '../../support/projects.ts';
import { liveResource, liveXr } from '../../support/snapshots.ts';

const fleetOf = (...names) => names.flatMap((name) => [liveXr(name), liveResource(liveXr(name), 'stray')]);
const list = (items) => ({ apiVersion: 'v1', items, kind: 'List' });

export function describeSnapshots(service) {
  describe('snapshots', () => {
    it('are kept for each cluster, and a check uses the newest of each', async () => {
      const project = await newProject(service);
      await project.snapshot(yaml(...fleetOf('gone')), '?cluster=prod');
      await project.snapshot(yaml(...fleetOf('shop', 'blog')), '?cluster=prod');
      await project.snapshot(yaml(...fleetOf('shop')), '?cluster=test');
      const check = await project.check(losesReplica);
      expect(check.cases.map(({ id, cluster }) => `${id} ${cluster}`)).toEqual([
        'XApp/blog prod',
        'XApp/shop@prod prod',
        'XApp/shop@test test',
      ]);
      expect(check).toMatchObject({
        clusters: [{ name: 'prod' }, { name: 'test' }],
        drift: [{ resource: 'stray', cases: { length: 3 } }],
      });

      expect((await service.api.request('DELETE', `${project.route}/snapshots?cluster=prod`)).body).toEqual({
        deleted: 2,
      });
      expect(await project.list('snapshots')).toMatchObject([{ cluster: 'test', objects: 2 }]);
    });

    it('may be over the limit on other bodies, and come in any of their forms', async () => {
      const project = await newProject(service);
      const post = async (body, headers) => (await service.api.post(`${project.route}/snapshots`, body, headers)).body;
      const padding = `# ${'é"\\'.repeat(300)}\n`.repeat(15_000);
      const large = fleetOf('shop')
        .map((object) => `${yaml(object)}---\n${padding}`)
        .join('');
      expect(Buffer.byteLength(large)).toBeGreaterThan(32 * 2 ** 20);
      expect(await post(gzipSync(large, { level: 1 }), { 'content-encoding': 'gzip' })).toMatchObject({ objects: 2 });
      expect(await post({ files: { 'a.yaml': large, 'b.yaml': yaml(liveXr('blog')) } })).toMatchObject({ objects: 3 });
      expect(await post(list(fleetOf('shop')))).toMatchObject({ objects: 2 });
      expect(await post({ files: { 'a.yaml': null } })).toMatchObject({ status: 400 });
      expect(await post(`kind: [\n---\n${large}`)).toMatchObject({ status: 422 });
    });

    it('are sent by the command only as far as the service lacks them', async () => {
      const project = await newProject(service);
      const { token } = await project.token('snapshot', 'exporter');
      const names = Array.from({ length: 20 }, (_, index) => `xr-${index}`);
      const { run, write } = workspace({ 'fleet.yaml': list(fleetOf(...names)) });
      const proxy = await startProxy(service.url);
      const send = () =>
        run(['snapshot', 'fleet.yaml', '--cluster', 'prod', '--server', proxy.url], { CROSSCHECK_TOKEN: token });
      await send();
      write({ 'fleet.yaml': list([...fleetOf(...names), liveResource(liveXr('xr-3'), 'more')]) });
      proxy.texts.length = 0;
      expect((await send()).stdout).toBe('Stored a snapshot of 41 objects.\n');
      expect(proxy.texts.join().match(/(?<="name":")xr-\d+-\w+/g)).toEqual(['xr-3-more', 'xr-3-stray']);
      expect((await project.check(losesReplica)).drift.map(({ cases }) => cases.length)).toEqual([20, 1]);
    });

    it('are refused if what a client has packed is damaged', async () => {
      const { route } = await newProject(service);
      const upload = async (text) =>
        (await service.api.post(`${route}/uploads/snapshot`, { texts: [text] })).body.digests;
      const listing = await upload(JSON.stringify([{ path: 'index', pieces: await upload('{"objects": 1}') }]));
      expect((await service.api.post(`${route}/snapshots/packed`, { format: 2, listing })).body.detail).toMatch(
        /damaged/,
      );
    });
  });
}

/** Passes requests on to the service, and notes the texts that are uploaded. */
async function startProxy(target) {
  const texts = [];
  const server = createServer(async (request, response) => {
    const sent = await buffer(request);
    const { method, url, headers } = request;
    if (url.endsWith('/uploads/snapshot'))
      texts.push(...JSON.parse(headers['content-encoding'] ? gunzipSync(sent) : sent).texts);
    const passed = Object.entries(headers).filter(([name]) => /^(authorization|content-(type|encoding))$/.test(name));
    const reply = await fetch(target + url, { method, headers: passed, ...(sent.length > 0 && { body: sent }) });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(await reply.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, texts };
}
