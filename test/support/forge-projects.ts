import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { git, repository } from '../fetch/repository.ts';
import { startStandIn } from './forge-stand-ins.ts';
import { newProject, withReplica } from './projects.ts';

const soon = (expectation) => vi.waitFor(expectation, { timeout: 30_000, interval: 50 });

/** A project on a forge, whose `main` has a replica. The branch `change` is checked out. */
export async function projectOnForge(service, kind = 'github', settings = {}) {
  const dir = repository(withReplica);
  git(dir, 'switch', '--create', 'change');
  const forge = await startStandIn(kind, { cloneUrl: pathToFileURL(dir).href });
  onTestFinished(forge.stop);
  const project = await newProject(service, { repository: forge.repository, ...settings });
  const deliver = ({ headers, body }) =>
    service.api.post(`${project.route}/webhook`, body, { ...headers, authorization: '' });
  /** Gives the check once the forge has been told of it. */
  const reported = async (id) => {
    const check = await project.ended(id);
    await soon(async () => {
      const { items } = (await service.api.get(`/v1/checks/${id}/deliveries`)).body;
      expect(items.filter(({ status }) => status === 'queued' || status === 'running')).toEqual([]);
    });
    return check;
  };
  const checked = async (delivery) => reported((await deliver(delivery)).body.id);
  return { dir, forge, project, deliver, reported, checked };
}
