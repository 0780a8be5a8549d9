import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { commit, git, repository } from '../../fetch/repository.ts';
import { workspace } from '../../support/cli.ts';
import { startStandIn } from '../../support/forge-stand-ins.ts';
import { composition, emit, managed, observed, templateStep, xr, yaml } from '../../support/manifests.ts';
import { newProject, textsOf } from '../../support/projects.ts';
import { adminToken, eventually } from '../../support/service.ts';
import { operations, send } from './operations.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const [oldPassword, newPassword, livePassword] = ['old-lantern-walrus', 'new-compass-badger', 'live-orchid-ferret'];
const [brokenPassword, typedToken] = ['torn-meadow-falcon', 'typed-harbour-gecko'];
const secrets = [oldPassword, newPassword, livePassword, brokenPassword, typedToken].flatMap((secret) => [
  secret,
  base64(secret).replace(/=+$/, ''),
]);
const leaksIn = (text) => secrets.filter((secret) => text.includes(secret));

const secret = (name, password) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'ops', name },
  data: { password: base64(password) },
});

/** Copies a credential into values, keys, names and a failure, and a field of the XR into a Secret. */
function revision(password, more = {}) {
  const step = templateStep(
    '{{- $password := (getCredentialData . "login").password | toString }}',
    '{{- if $xr.spec.refuse }}{{ fail (printf "refused %s" $password) }}{{ end }}',
    managed('db', { url: 'postgres://{{ $password }}@db', auth: '{{ b64enc $password }}', '{{ $password }}': 'key' }),
    managed('of-{{ $password }}', {}, { metadata: { name: 'named-{{ $password }}' } }),
    emit('token', { apiVersion: 'v1', kind: 'Secret', stringData: { token: '{{ $xr.spec.token }}' } }),
    managed('cache', { token: '{{ $xr.spec.token }}', owner: '{{ $password }}' }),
  );
  const credentials = [{ name: 'login', source: 'Secret', secretRef: { namespace: 'ops', name: 'login' } }];
  return textsOf({
    'xr.yaml': xr({ token: typedToken }),
    'composition.yaml': composition([{ ...step, credentials }]),
    'login.yaml': secret('login', password),
    ...more,
  });
}

const base = revision(oldPassword);
const changed = revision(newPassword);
const failing = revision(newPassword, {
  'refused.yaml': xr({ refuse: true }, { name: 'refused' }),
  'broken.yaml': `apiVersion: v1\nkind: Secret\nstringData:\n  password: "${brokenPassword}\n   a: b: c\n`,
});
const cluster = yaml(
  secret('live', livePassword),
  xr({ token: livePassword }, { name: 'live' }),
  observed('db', {
    metadata: { labels: { 'crossplane.io/composite': 'live' } },
    spec: { forProvider: { url: `postgres://${livePassword}@db` } },
  }),
);

export function describeCheckSecrets(service) {
  describe('the secrets of a check', () => {
    it("are in no reply of any route, nor in the forge's comment, the logs or the database", async () => {
      const dir = repository(base);
      git(dir, 'switch', '--create', 'change');
      const forge = await startStandIn('github', { cloneUrl: pathToFileURL(dir).href });
      onTestFinished(forge.stop);
      const project = await newProject(service, { repository: forge.repository });
      const shown = [JSON.stringify(await project.snapshot(cluster))];
      const render = (
        await service.api.post(`/v1/renders?project=${project.name}`, { files: changed }, { prefer: 'wait=60' })
      ).body.id;
      const comparison = (await service.api.post('/v1/comparisons', { base: render, head: render })).body.id;

      for (const [files, verdict] of [
        [changed, 'needs-approval'],
        [failing, 'failed'],
      ]) {
        const head = commit(dir, files);
        const { headers, body } = forge.pullRequest({ commit: head, what: 'pushed' });
        const check = await project.ended((await service.api.post(`${project.route}/webhook`, body, headers)).body.id);
        expect(check.verdict).toBe(verdict);
        await eventually(() => expect(forge.comments[0].body).toContain(head.slice(0, 12)));
        expect(forge.comments[0].body).toContain('secret');
        shown.push(JSON.stringify([forge.comments, forge.statuses]));
        if (verdict === 'needs-approval') shown.push(JSON.stringify(await project.approve(check.id)));
        shown.push(
          ...(await readEverything(service, project, { renders: render, comparisons: comparison, checks: check.id })),
        );
      }
      expect(shown.join()).toContain('refused [secret]');
      expect(leaksIn(shown.join() + service.logs())).toEqual([]);
      expect(await service.textsInStore(secrets)).toEqual([]);
    });

    it.each(['text', 'json', 'markdown', 'junit', 'sarif'])('are not in a report as %s', async (format) => {
      const flags = ['--base', workspace(base).dir, '--format', format];
      const { code, stdout, stderr } = await workspace(failing).crosscheck('check', ...flags);
      expect([code, stdout.includes('refused')]).toEqual([1, true]);
      expect(leaksIn(stdout + stderr)).toEqual([]);
    });
  });
}

async function readEverything(service, { name }, ids) {
  const queries = {
    getRenderExplanation: [{ resource: 'db' }, { resource: 'db', field: 'spec.forProvider.url' }, { resource: 'none' }],
    getTimeline: [{}, { case: 'XApp/shop', resource: 'db', field: 'spec.forProvider.url' }],
  };
  const texts = [];
  for (const operation of operations.filter(({ method }) => method === 'GET')) {
    const path = { name, id: ids[operation.template.split('/')[2]], case: 'XApp/shop' };
    for (const query of queries[operation.operationId] ?? [{}]) {
      const { status, text } = await send(service, adminToken, operation, { path, query, headers: {} });
      expect(status < 300, operation.operationId).toBe(query.resource !== 'none');
      texts.push(text);
    }
  }
  return texts;
}
