import { beforeAll, describe, expect, it } from 'vitest';
import { commitId, newProject, platform } from '../../support/projects.ts';
import { bucket } from './inputs.ts';

export function describeFilters(service) {
  describe('the filters of lists', () => {
    let project;
    const checks = [];

    beforeAll(async () => {
      project = await newProject(service);
      const revisions = [platform({ db: 10, replica: 10 }), platform({ db: 20, replica: 10 }), platform({ db: 20 })];
      const places = [{ branch: 'main' }, { branch: 'Fix_main', pullRequest: 7 }, { branch: 'fix-ab', pullRequest: 8 }];
      for (const [index, files] of revisions.entries()) {
        const commit = commitId('abc'[index]);
        checks.push(await project.check({ files, baseFiles: revisions[index - 1], commit, ...places[index] }));
      }
    });

    it.each([
      ['checks?branch=FIX', ''],
      ['checks?branch=FIX&match=part', 'cb'],
      ['checks?branch=Main&match=part', 'a'],
      ['checks?branch=fix_&match=part', 'b'],
      ['checks?branch=%25&match=part', ''],
      ['checks?branch=%5C&match=part', ''],
      ['checks?commit=BBB', 'b'],
      ['timeline?name=REPL', ''],
      ['timeline?name=REPL&match=part', 'ca'],
      ['timeline?name=%25&match=part', ''],
      ['timeline?field=SIZE&resource=db&match=part', 'ba'],
      ['timeline?pullRequest=7', 'b'],
      ['timeline?verdict=needs-approval', 'c'],
      ['timeline?order=oldest', 'abc'],
    ])('give for %s the commits "%s"', async (query, commits) => {
      expect((await project.list(query)).map((item) => (item.check ?? item).commit[0]).join('')).toBe(commits);
    });

    it('find a field by a part of its name inside a whole resource, in one check', async () => {
      const [{ changes }] = await project.list(`timeline?field=siz&match=part&resource=db&check=${checks[0].id}`);
      expect(changes[0].fields).toEqual([{ path: 'spec.forProvider.size', after: 10 }]);
    });

    it('keep the renders of one XR apart by project', async () => {
      const [{ api }, other] = [await project.token('submit'), await (await newProject(service)).token('submit')];
      const [first, elsewhere, second] = [
        await api.render(bucket()),
        await other.api.render(bucket()),
        await api.render(bucket()),
      ];
      const idsOf = async (query, as = service.api) =>
        (await as.get(`/v1/renders?${query}`)).body.items.map(({ id }) => id);
      expect(first.project).toBe(project.name);
      expect(await idsOf(`like=${first.id}`)).toEqual([second.id, first.id]);
      expect(await idsOf(`like=${first.id}&order=oldest&cursor=${first.id}`)).toEqual([second.id]);
      expect(await idsOf(`like=${(await service.api.render(bucket())).id}`)).not.toContain(first.id);
      expect((await api.get(`/v1/renders?like=${elsewhere.id}`)).status).toBe(404);
      expect(await idsOf(`name=${first.subject.name.slice(1).toUpperCase()}&match=part`, api)).toHaveLength(2);
    });

    it.each([
      ['checks?commit=main', "querystring/commit must be a commit's id or its start, in hexadecimal digits."],
      ['timeline?cursor=1', 'querystring/cursor must be an id as the service gives it.'],
    ])('refuse %s in words', async (query, detail) => {
      expect((await service.api.get(`${project.route}/${query}`)).body).toMatchObject({ status: 400, detail });
    });
  });

  it.each([
    ['/nowhere', 'text/html', 404, 'text/html'],
    ['/checks/%zz', 'text/html', 404, 'text/html'],
    ['/nowhere', '*/*', 404, 'application/problem+json'],
    ['/v1/nowhere', 'text/html', 404, 'application/problem+json'],
  ])('the unknown address %s, asked for as %s, gives %i as %s', async (address, accept, status, type) => {
    const reply = await fetch(service.url + address, { headers: { accept } });
    expect([reply.status, reply.headers.get('content-type').split(';')[0]]).toEqual([status, type]);
  });
}
