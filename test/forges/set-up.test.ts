// GitHub and GitLab as their documentation has them. The real Gitea is in test/services/gitea-set-up.test.ts.
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectForge } from '../../src/forges/connect.ts';
import { serve } from '../support/forge-stand-ins.ts';

const url = 'https://crosscheck.example.org/v1/projects/platform/webhook';
const refusal = (status, message) => ({ status, body: { message } });

/** `replies` are by the method, and the first step of the path after the repository's. */
async function setUpOn(forge, replies) {
  const server = await serve(({ method, url: { pathname } }) => {
    const [, step = ''] = /(?:a\/b|a%2Fb)(\/\w+)?/.exec(pathname);
    return replies[`${method} ${step}`.trim()] ?? refusal(404, 'Not Found');
  });
  onTestFinished(server.stop);
  const repository = {
    forge,
    slug: 'a/b',
    cloneUrl: 'file:///b',
    apiUrl: server.origin,
    token: 'the-token',
    webhookSecret: 's',
  };
  const { setUp } = connectForge(repository);
  const states = async () => Object.fromEntries((await setUp.test(url)).map(({ subject, state }) => [subject, state]));
  return { setUp, states, requests: server.requests };
}

const ALL_WELL = { api: 'ok', statuses: 'ok', comments: 'ok', webhook: 'ok', merges: 'ok' };
const github = {
  GET: { body: { id: 1, default_branch: 'main' } },
  'POST /statuses': refusal(422, 'No commit found for SHA: 1111'),
  'GET /pulls': { body: [{ number: 3 }] },
  'POST /issues': refusal(422, '"body" wasn\'t supplied.'),
  'GET /hooks': { body: [{ id: 5, active: true, events: ['*'], url: 'https://api/hooks/5', config: { url } }] },
  'GET /branches': { body: { protection: { required_status_checks: { contexts: [] } } } },
  'GET /rules': { body: [{ parameters: { required_status_checks: [{ context: 'crosscheck' }] } }] },
};
const gitlab = {
  GET: { body: { id: 1, default_branch: 'main', only_allow_merge_if_pipeline_succeeds: true } },
  'POST /statuses': refusal(404, '404 Commit Not Found'),
  'GET /hooks': {
    body: [{ id: 5, url, push_events: true, merge_requests_events: true, note_events: true, pipeline_events: true }],
  },
};

describe('a test of the connection', () => {
  const forbidden = refusal(403, 'Resource not accessible by personal access token');
  it.each([
    ['github', 'all is well', {}, {}],
    [
      'github',
      'the token only reads',
      { 'POST /statuses': forbidden, 'POST /issues': forbidden, 'GET /hooks': forbidden },
      { statuses: 'failed', comments: 'failed', webhook: 'warning' },
    ],
    [
      'github',
      'nothing is there yet',
      { 'GET /pulls': { body: [] }, 'GET /hooks': { body: [] }, 'GET /rules': { body: [] } },
      { comments: 'warning', webhook: 'warning', merges: 'warning' },
    ],
    [
      'github',
      'the forge limits the rate',
      { 'POST /statuses': { ...forbidden, headers: { 'retry-after': '60' } } },
      { statuses: 'warning' },
    ],
    ['gitlab', 'all is well', {}, {}],
    ['gitlab', 'the user is a Reporter', { 'POST /statuses': refusal(403, '403 Forbidden') }, { statuses: 'failed' }],
    [
      'gitlab',
      'the webhook lacks comments',
      { 'GET /hooks': { body: [{ url, push_events: true }] } },
      { webhook: 'failed' },
    ],
  ])('on %s, when %s', async (forge, _, replies, expected) => {
    const { states } = await setUpOn(forge, { ...{ github, gitlab }[forge], ...replies });
    expect(await states()).toEqual({ ...ALL_WELL, ...expected });
  });

  it.each([
    [refusal(401, 'Bad credentials: the-token'), /^The token is wrong or has expired\. .*\[token\]/],
    [refusal(404, 'Not Found'), /^The token may not see a\/b, or/],
    [{ body: '<html>' }, /did not answer with JSON/],
  ])('stops at an API that answers %j', async (reply, detail) => {
    const { setUp } = await setUpOn('github', { GET: reply });
    expect(await setUp.test(url)).toEqual([{ subject: 'api', state: 'failed', detail: expect.stringMatching(detail) }]);
  });
});

it.each([
  [
    'github',
    github,
    { events: expect.arrayContaining(['merge_group', 'issue_comment']), config: { url, secret: 's' } },
  ],
  ['gitlab', gitlab, { url, token: 's', note_events: true }],
])("on %s, a webhook replaces one with its address, and leaves others'", async (forge, replies, sent) => {
  const hooks = { body: [{ id: 4, url: 'https://ci.example.org' }, ...replies['GET /hooks'].body] };
  const { setUp, requests } = await setUpOn(forge, {
    'GET /hooks': hooks,
    'DELETE /hooks': { status: 204 },
    'POST /hooks': { status: 201 },
  });
  expect(await setUp.registerWebhook(url)).toBeUndefined();
  expect(requests.map((request) => `${request.method} ${request.url.pathname.split('/').at(-1)}`)).toEqual([
    'GET hooks',
    'DELETE 5',
    'POST hooks',
  ]);
  expect(JSON.parse(requests[2].body)).toMatchObject(sent);
});
