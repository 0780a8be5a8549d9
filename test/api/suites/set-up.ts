import { describe, expect, it } from 'vitest';
import { clientOf } from '../../support/client.ts';
import { xr, yaml } from '../../support/manifests.ts';
import { losesReplica, newProject, platform } from '../../support/projects.ts';
import { eventually } from '../../support/service.ts';

export function describeSetUp(service) {
  describe('deleting a project', () => {
    it('takes its name again, ends all access at once, and disturbs no worker that has its jobs', async () => {
      const project = await newProject(service);
      const { token, api } = await project.token('admin');
      const { id } = await project.check(losesReplica);
      const render = (await api.render({ files: losesReplica.files })).id;
      const remove = (query) => service.api.request('DELETE', project.route + query);
      expect([(await remove('')).status, (await remove('?confirm=yes')).status]).toEqual([400, 400]);

      // The log joins those of several processes, so new lines are not all at its end.
      const earlier = new Set(service.logs().split('\n'));
      const newLogs = () =>
        service
          .logs()
          .split('\n')
          .filter((line) => !earlier.has(line))
          .join('\n');
      const upload = (size) => api.post(`${project.route}/checks`, { ...losesReplica, files: platform({ db: size }) });
      await Promise.all([1, 2, 3, 4, 5, 6].map(upload));
      expect((await remove(`?confirm=${project.name}`)).status).toBe(202);
      expect((await clientOf(service.url, token).get('/v1/me')).status).toBe(401);
      for (const route of [project.route, `/v1/checks/${id}`]) expect((await service.api.get(route)).status).toBe(404);
      expect((await service.api.get('/v1/projects?limit=100')).text).not.toMatch(new RegExp(`${project.name}|deleted`));
      expect((await service.api.post('/v1/projects', { name: project.name })).status).toBe(201);
      expect(await project.list('checks')).toEqual([]);

      await eventually(() => expect(newLogs()).toContain('Erased a deleted project'));
      expect((await service.api.get(`/v1/renders/${render}`)).status).toBe(404);
      expect(newLogs()).not.toMatch(/"level":[456]0/);
    });
  });

  describe("a project's repository", () => {
    it('needs only an address and a token, which is kept for as long as the host is the same', async () => {
      const project = await newProject(service);
      const connect = async (repository) =>
        (await service.api.request('PATCH', project.route, { body: { repository } })).body;
      const cloneUrl = 'https://github.com/acme/compositions';
      expect((await connect({ cloneUrl })).detail).toContain('needs a token');
      await connect({ cloneUrl, token: 'the-token' });
      expect((await connect({ cloneUrl, folder: 'apis' })).repository).toEqual({
        forge: 'github',
        slug: 'acme/compositions',
        cloneUrl: `${cloneUrl}.git`,
        apiUrl: 'https://api.github.com',
        folder: 'apis',
      });
      expect((await connect({ cloneUrl, apiUrl: 'https://example.org' })).detail).toContain('needs a token');
      expect((await connect({ cloneUrl: 'https://gitlab.com/acme/compositions' })).detail).toContain('needs a token');
    });

    it("has its webhook's secret shown only if that was generated, and cannot be registered", async () => {
      const repository = {
        forge: 'gitea',
        slug: 'a/b',
        cloneUrl: 'file:///unused.git',
        apiUrl: service.url,
        token: 't',
      };
      const register = async (settings) => {
        const { route } = await newProject(service, { repository: { ...repository, ...settings } });
        return (await service.api.post(`${route}/webhook-registrations`, {})).body;
      };
      expect(await register({})).toMatchObject({
        problem: expect.any(String),
        secret: expect.stringMatching(/^\w{64}$/),
      });
      expect(await register({ webhookSecret: 'my own' })).not.toHaveProperty('secret');
    });
  });

  describe('a snapshot', () => {
    it('says who sent it', async () => {
      const project = await newProject(service);
      const { api } = await project.token('snapshot', 'prod-cluster');
      await api.post(`${project.route}/snapshots`, yaml(xr()));
      expect(await project.list('snapshots')).toMatchObject([{ sender: 'prod-cluster' }]);
    });
  });
}
