import { onTestFinished } from 'vitest';
import { digestOfText } from '../../../src/support/digest.ts';
import { clientOf, openapi } from '../../support/client.ts';
import { startStandIn } from '../../support/forge-stand-ins.ts';
import { xr, yaml } from '../../support/manifests.ts';
import { losesReplica, newProject, withReplica } from '../../support/projects.ts';

/** Every operation of the OpenAPI document. */
export const operations = Object.entries(openapi.paths).flatMap(([template, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), template })),
);

/** A project with one of everything, and for each operation a request about it that succeeds. */
export async function furnishedProject(service) {
  const forge = await startStandIn('github');
  onTestFinished(forge.stop);
  const project = await newProject(service, { repository: forge.repository });
  const [owner, spare] = [await project.token('admin'), await project.token('read')];
  const render = (await owner.api.render({ files: withReplica })).id;
  const pair = { base: render, head: render };
  const check = (await project.check(losesReplica)).id;
  const ids = {
    renders: render,
    comparisons: (await owner.api.post('/v1/comparisons', pair)).body.id,
    checks: check,
    projects: spare.id,
  };
  const index = JSON.stringify({ objects: 1, files: [], places: {} });
  const page = JSON.stringify([{ path: 'index', pieces: [digestOfText(index)] }]);
  const doomed = `${project.name}-doomed`;
  const member = { who: 'group:more', role: 'read' };
  const removed = { name: project.name };
  const addMember = async () => (removed.id = (await service.api.post(`${project.route}/members`, member)).body.id);
  await addMember();
  const particulars = {
    saveMember: { body: member },
    removeMember: { path: removed, prepare: addMember },
    createRender: { body: { files: withReplica }, query: { project: project.name } },
    getRenderExplanation: { query: { resource: 'db' } },
    createComparison: { body: pair },
    createProject: { body: { name: `${project.name}-2`, repository: forge.repository } },
    updateProject: { body: { defaultBranch: 'main' } },
    createToken: { body: { name: 'more', role: 'read' } },
    createSnapshot: { body: { files: { 'fleet.yaml': yaml(xr()) } } },
    createPackedSnapshot: {
      body: { format: 2, listing: [digestOfText(page)] },
      // An upload is found only by the token that sent it.
      prepare: (api) => api.post(`${project.route}/uploads/snapshot`, { texts: [index, page] }),
    },
    findMissingUploads: { body: { digests: ['0'.repeat(64)] } },
    createUploads: { body: { texts: ['text'] } },
    createCheck: { body: losesReplica },
    compareChecks: { body: { base: check } },
    approveCheck: { body: {} },
    withdrawApprovals: { body: {}, prepare: () => project.approve(check) },
    testConnection: { body: {} },
    registerWebhook: { body: {} },
    deleteProject: {
      path: { name: doomed },
      query: { confirm: doomed },
      prepare: () => service.api.post('/v1/projects', { name: doomed }),
    },
    receiveWebhook: forge.push({ after: '1'.repeat(40), ref: 'refs/tags/v1' }),
  };
  const exampleOf = ({ operationId, template }) => ({
    path: { name: project.name, id: ids[template.split('/')[2]], case: 'XApp/shop', purpose: 'files' },
    query: {},
    headers: {},
    ...particulars[operationId],
  });
  return { project, exampleOf };
}

export async function send({ url }, token, { method, template }, { path, query, headers, body, prepare }) {
  await prepare?.(clientOf(url, token));
  const route = template.replaceAll(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path[name]));
  return clientOf(url, token).request(method, `${route}?${new URLSearchParams(query)}`, { headers, body });
}
