import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { ServerClient } from '../../../src/cli/server-client.ts';
import { Uploader } from '../../../src/cli/uploader.ts';
import { newProject, withReplica } from '../../support/projects.ts';

const digestOf = (text) => hash('sha256', text);
const pageOf = (files) =>
  JSON.stringify(Object.entries(files).map(([path, text]) => ({ path, pieces: [text].flat().map(digestOf) })));

export function describeUploads(service) {
  /** A new token's calls about uploads. */
  async function senderIn(project, role = 'submit') {
    const { api, token } = await project.token(role);
    const send = (texts, purpose = 'files') => api.post(`${project.route}/uploads/${purpose}`, { texts });
    return {
      api,
      token,
      send,
      missing: async (texts, purpose = 'files') =>
        (await api.post(`${project.route}/uploads/${purpose}/missing`, { digests: texts.map(digestOf) })).body.missing,
      check: async (page) => {
        await send([page]);
        return api.post(`${project.route}/checks`, { listings: { head: [digestOf(page)] } }, { prefer: 'wait=60' });
      },
    };
  }

  describe('uploads', () => {
    it('are asked about, sent and referred to, with the report that the texts themselves give', async () => {
      const project = await newProject(service);
      const { send, missing, check } = await senderIn(project);
      const inPieces = Object.entries(withReplica).map(([path, text]) => [path, [text.slice(0, 9), text.slice(9)]]);
      const texts = [...new Set(inPieces.flatMap(([, pieces]) => pieces))];
      expect(await missing(texts)).toEqual(texts.map(digestOf));
      expect((await send([...texts, texts[0]])).body.digests).toEqual([...texts, texts[0]].map(digestOf));
      expect(await missing([...texts, 'other'])).toEqual([digestOf('other')]);
      const { body } = await check(pageOf(Object.fromEntries(inPieces)));
      expect(body.cases).toEqual((await project.check({ files: withReplica })).cases);
    });

    it('tell a token nothing of what it did not send, and give it none of that', async () => {
      const [project, other] = [await newProject(service), await newProject(service)];
      const secret = withReplica['xr.yaml'];
      const [sender, neighbour] = [await senderIn(project, 'admin'), await senderIn(project, 'admin')];
      await project.snapshot(secret);
      await project.check({ files: withReplica });
      await sender.send([secret], 'snapshot');
      await service.api.post(`${other.route}/uploads/files`, { texts: [secret] });
      const lacking = [digestOf(secret)];

      expect(await sender.missing([secret], 'snapshot')).toEqual([]);
      expect(await neighbour.missing([secret], 'snapshot')).toEqual(lacking);
      expect(await sender.missing([secret])).toEqual(lacking);
      const elsewhere = await service.api.post(`${project.route}/uploads/files/missing`, { digests: lacking });
      expect(elsewhere.body.missing).toEqual(lacking);
      for (const { check } of [sender, neighbour])
        expect((await check(pageOf({ 'xr.yaml': secret }))).status).toBe(409);
    });

    it('refuse a listing that is malformed, or that multiplies a text past the limit', async () => {
      const { send, check } = await senderIn(await newProject(service));
      const large = 'x'.repeat(1_000_000);
      await send(['', large]);
      const twice = JSON.stringify([1, 2].map(() => ({ path: 'a', pieces: [] })));
      for (const page of ['{', '{}', twice, ...['../a', '/a', 'a//b', ''].map((path) => pageOf({ [path]: '' }))])
        expect((await check(page)).status, page).toBe(400);
      expect((await check(pageOf({ 'a.yaml': Array(501).fill(large) }))).body.detail).toContain('limit of 500 MB');
    });

    it('from the command are sent once, in bounded batches, and with no character cut in two', async () => {
      const project = await newProject(service);
      const client = new ServerClient(service.url, (await senderIn(project)).token);
      const sent = [];
      const recording = {
        post(route, call) {
          if (call.body.texts) sent.push(call.body.texts);
          return client.post(route, call);
        },
      };
      const text = [1, 2, 3, 4, 5].map((part) => `${part}${'💥'.repeat(500_000)}`).join('');
      for (const whole of [text, text]) {
        const uploader = new Uploader(recording, `/projects/${project.name}`, 'files');
        await uploader.addInPieces(whole);
        await uploader.flush();
      }
      expect(sent).toHaveLength(2);
      expect(sent.flat().join('') === text && sent.flat().every((piece) => piece.isWellFormed())).toBe(true);
    });
  });

  describe('a body in gzip', () => {
    it('is taken, unless it is damaged or unpacks past the limit', async () => {
      const { route } = await newProject(service);
      const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
      const post = (body) => service.api.post(`${route}/uploads/files`, body, headers);
      const packed = gzipSync('{"texts": ["a"]}');
      expect((await post(packed)).body).toEqual({ digests: [digestOf('a')] });
      expect((await post(packed.subarray(0, -9))).status).toBe(400);
      expect((await post(gzipSync(Buffer.alloc(33 * 2 ** 20)))).body.detail).toContain('unpacks to more than');
    });
  });
}
