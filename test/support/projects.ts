import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { composing } from './check.ts';
import { clientOf } from './client.ts';
import { bundleOf, managed, xr, xrd } from './manifests.ts';

export const textsOf = (files) => Object.fromEntries(bundleOf(files));

/** One XR, and a Composition with a Database for each key. */
export const platform = (sizes, more = {}) =>
  textsOf({
    'xr.yaml': xr(),
    'composition.yaml': composing(...Object.entries(sizes).map(([key, size]) => managed(key, { size }))),
    ...more,
  });

export const withReplica = platform({ db: 10, replica: 10 });
export const withoutReplica = platform({ db: 10 });
export const losesReplica = { files: withoutReplica, baseFiles: withReplica };

/** The change removes a block that the only XR does not reach. */
const withOption = platform({ db: 10 }, { 'xrd.yaml': xrd({ spec: { properties: { ha: { type: 'boolean' } } } }) });
const ifHa = ['{{ $xr := .observed.composite.resource }}', '{{ if $xr.spec.ha }}', managed('replica'), '{{ end }}'];
export const losesUnusedBlock = {
  files: withOption,
  baseFiles: { ...withOption, ...textsOf({ 'composition.yaml': composing(managed('db', { size: 10 }), ...ifHa) }) },
};

export const commitId = (digit) => String(digit).repeat(40);

/** A new project of a running service, and the calls that tests make to it with the admin token. */
export async function newProject({ api, url }, settings = {}) {
  const name = `team-${randomUUID().slice(0, 8)}`;
  const route = `/v1/projects/${name}`;
  const succeeds = async (status, call) => {
    const reply = await call;
    expect(reply.status, reply.text).toBe(status);
    return reply.body;
  };
  const wait = { prefer: 'wait=60' };
  await succeeds(201, api.post('/v1/projects', { name, ...settings }));
  return {
    name,
    route,
    async token(role, owner = role) {
      const created = await succeeds(201, api.post(`${route}/tokens`, { name: owner, role }));
      return { ...created, api: clientOf(url, created.token) };
    },
    check: (upload) => succeeds(200, api.post(`${route}/checks`, upload, wait)),
    ended: (id) => succeeds(200, api.get(`/v1/checks/${id}`, wait)),
    approve: (id, body = {}) => succeeds(200, api.post(`/v1/checks/${id}/approvals`, body)),
    snapshot: (stream, query = '') => succeeds(201, api.post(`${route}/snapshots${query}`, stream)),
    list: async (what) => (await succeeds(200, api.get(`${route}/${what}`))).items,
  };
}
