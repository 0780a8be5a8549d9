import { describe, expect, it } from 'vitest';
import { bucket, bucketComposition, bucketNamed, bucketXr, endless, templated } from './inputs.ts';

export function describeRenders(service) {
  describe('a render', () => {
    it('is accepted, run and kept with its input and trace', async () => {
      const accepted = await service.api.post('/v1/renders', bucket());
      expect(accepted.status).toBe(202);
      const { id } = accepted.body;
      expect(accepted.headers.get('location')).toBe(`/v1/renders/${id}`);

      const render = await service.api.reaches(id, 'succeeded');
      expect(render.subject).toEqual({
        apiVersion: 'storage.example.org/v1',
        kind: 'XBucket',
        name: 'invoices',
        composition: 'bucket',
      });
      expect(Object.keys(render.result.resources)).toEqual(['bucket', 'versioning']);
      expect(render.result.resources.bucket.spec.forProvider).toEqual({
        region: 'eu-north-1',
        tags: { team: 'billing' },
      });
      for (const time of [render.createdAt, render.startedAt, render.finishedAt]) {
        expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(600_000);
      }
      expect((await service.api.get(`/v1/renders/${id}/input`)).body).toEqual(bucket());
      expect((await service.api.get(`/v1/renders/${id}/trace`)).body.steps).toMatchObject([
        { step: 'resources', status: 'ran', runner: { kind: 'builtin' } },
        { step: 'readiness', status: 'ran' },
      ]);
    });

    const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    it.each([
      ['one stream', `${bucketXr}---\n${bucketComposition}`],
      ['a stream saved on Windows', windows(`# Bücher\n---\n---\n${bucketComposition}---\n${bucketXr}`)],
      [
        'files saved on Windows',
        { files: { '.\\xrs\\xr.yaml': windows(bucketXr), '/c.yml': windows(bucketComposition) } },
      ],
      ['files with odd names', { files: { ...bucket().files, ['__proto__']: 'x', 'a b/ü #?.txt': '\0\ud800' } }],
    ])('is the same from %s', async (_, body) => {
      expect((await service.api.render(body)).result).toEqual((await service.api.render(bucket())).result);
    });

    it('takes a choice of XR and a context', async () => {
      const files = { ...bucket().files, 'other.yaml': bucketXr.replace('invoices', 'receipts') };
      expect((await service.api.render({ files })).error).toMatch(/^\w+\.yaml:\d+.*XBucket\/receipts/);
      const request = { files, xr: 'XBucket/receipts', context: { stage: 'test' } };
      const render = await service.api.render(request);
      expect(render).toMatchObject({ subject: { name: 'receipts' }, result: { context: { stage: 'test' } } });
      expect((await service.api.get(`/v1/renders/${render.id}/input`)).body).toEqual(request);

      const stream = Object.values(files).join('---\n');
      const { body } = await service.api.post('/v1/renders?xr=XBucket/receipts', stream, { prefer: 'wait=60' });
      expect(body.subject.name).toBe('receipts');
    });

    it('keeps names that a database column cannot hold', async () => {
      const render = await service.api.render(bucketNamed(`"a\\0${'é'.repeat(5000)}"`));
      expect(render.subject.name).toMatch(/^a\uFFFDé+…$/);
    });

    it.each([
      ['broken YAML', 'kind: XBucket\nspec:\n\tregion: x\n', /^request\.yaml:3\b/],
      ['a NUL character', 'kind: XBucket\nspec: "\0"\n', /^request\.yaml:2\b/],
      ['no Composition', bucketXr, /no Composition/],
      ['a template that fails', templated('\n{{ fail "no room" }}'), /^composition\.yaml:18\b.*no room/],
    ])('fails, and is kept, with %s', async (_, body, message) => {
      const render = await service.api.render(body);
      expect(render).toMatchObject({ status: 'failed', error: expect.stringMatching(message) });
      expect(render.diagnostics).toContainEqual(expect.objectContaining({ severity: 'error' }));
      expect(render).not.toHaveProperty('result');
      expect((await service.api.get(`/v1/renders/${render.id}`)).body).toEqual(render);
    });

    it('that never ends is stopped, while others go on', async () => {
      const { status, body } = await service.api.post('/v1/renders', endless, { prefer: 'respond-async, wait=1' });
      expect(status).toBe(202);
      expect((await service.api.get(`/v1/renders/${body.id}/input`)).status).toBe(409);
      expect((await service.api.render(bucket())).status).toBe('succeeded');
      expect((await service.api.reaches(body.id, 'failed')).diagnostics).toMatchObject([{ code: 'time-limit' }]);
    });

    it('is made once for one Idempotency-Key', async () => {
      const post = (body) => service.api.post('/v1/renders', body, { 'idempotency-key': 'build 7' });
      const replies = await Promise.all([1, 2, 3, 4].map(() => post(bucketNamed('once'))));
      const [{ id }] = replies.map(({ body }) => body);
      expect(replies.map(({ body }) => body.id)).toEqual([id, id, id, id]);
      await service.api.reaches(id, 'succeeded');
      expect(await post(bucketNamed('once'))).toMatchObject({ status: 200, body: { id } });
      expect((await post(bucketNamed('twice'))).status).toBe(422);
      expect((await service.api.get('/v1/renders?name=once')).body.items).toHaveLength(1);
    });
  });

  describe('the history', () => {
    const idsOf = async (query) => (await service.api.get(`/v1/renders?${query}`)).body.items.map(({ id }) => id);

    it('is paged newest first, and filtered', async () => {
      const renders = [];
      for (let i = 0; i < 3; i++) renders.unshift(await service.api.render(bucketNamed('paged')));
      const ids = renders.map(({ id }) => id);

      const first = (await service.api.get('/v1/renders?name=paged&limit=2')).body;
      expect(first.items).toEqual(renders.slice(0, 2));
      const newer = await service.api.render(bucketNamed('paged'));
      const second = (await service.api.get(`/v1/renders?name=paged&limit=2&cursor=${first.next}`)).body;
      expect(second).toEqual({ items: [renders[2]], next: null });

      expect(await idsOf(`name=paged&since=${renders[1].createdAt}&until=${newer.createdAt}`)).toEqual(ids.slice(0, 2));
      expect(await idsOf('name=paged&kind=XBucket&composition=bucket&status=succeeded')).toEqual([newer.id, ...ids]);
      for (const other of ['kind=XApp', 'composition=app', 'status=failed', 'namespace=%00', 'until=1960-01-01']) {
        expect(await idsOf(`name=paged&${other}`)).toEqual([]);
      }
    });

    it('has summaries', async () => {
      const { result: _result, diagnostics: _diagnostics, ...summary } = await service.api.render(bucket());
      expect((await service.api.get('/v1/renders?view=summary&limit=1')).body.items).toEqual([
        { ...summary, counts: { errors: 0, warnings: 0 } },
      ]);
    });
  });
}
