import picomatch from 'picomatch';
import { type Json, type JsonObject, listAt, stringAt, valueAt } from '../../manifests/json.ts';
import type { Api } from '../api.ts';
import type { ForgeError } from '../errors.ts';
import type { Repository } from '../forge.ts';
import { SIGNING_TOKEN } from '../signatures.ts';

/**
 * A write that is sure to be refused. A forge looks at the token's rights before it looks at what is sent, so the kind
 * of refusal tells whether a real write would be taken, and nothing is left on the forge.
 */
export interface Probe {
  readonly path: string;
  readonly fields: JsonObject;
  /** Whether the refusal is of what was sent, and not of the token. */
  isPastRights(refusal: ForgeError): boolean;
}

/** What differs between forges in setting a repository up. `root` is the repository's path in the API. */
export interface SetUpDialect {
  readonly root: (slug: string) => string;
  /** What the token lacks if it cannot do each thing. They follow "It needs". */
  readonly rights: Readonly<Record<'statuses' | 'comments' | 'webhook', string>>;
  statusProbe(root: string): Probe;
  /** Undefined if the repository has no pull request to try it on. */
  commentProbe(api: Api, root: string): Promise<Probe | undefined>;
  /** Where the forge does not tell every token who may write: why it does not tell this one. */
  whyWritersAreHidden?(facts: Json): string | undefined;
  /** Whether the default branch takes no merge without the status. `facts` is the API's answer at `root`. */
  requiresStatus(api: Api, root: string, facts: Json, name: string): Promise<boolean>;
  howToRequire(name: string, branch: string): string;
  /** The boxes to tick, as the forge's own page names them. */
  readonly eventLabels: readonly string[];
  hook(url: string, secret: string): JsonObject;
  /** Whether a hook of the forge's list is switched on, with every event. */
  isComplete(hook: Json): boolean;
}

const NO_COMMIT = '1'.repeat(40);

const branchOf = (facts: Json): string => encodeURIComponent(stringAt(facts, 'default_branch'));

const hasEvents = (hook: Json, events: readonly string[]): boolean =>
  valueAt(hook, 'active') === true &&
  events.every((event) => listAt(hook, 'events').some((given) => given === event || given === '*'));

const GITHUB_EVENTS = ['push', 'pull_request', 'issue_comment', 'merge_group'];

const github: SetUpDialect = {
  root: (slug) => `repos/${slug}`,
  rights: {
    statuses: 'the permission to write commit statuses',
    comments: 'the permission to write pull requests',
    webhook: 'the permission to write webhooks',
  },
  statusProbe: (root) => ({
    path: `${root}/statuses/${NO_COMMIT}`,
    fields: { state: 'pending' },
    isPastRights: ({ status }) => status === 422,
  }),
  async commentProbe(api, root) {
    const number = valueAt(listAt(await api.call('GET', `${root}/pulls?state=all&per_page=1`))[0], 'number');
    if (typeof number !== 'number') return undefined;
    return { path: `${root}/issues/${number}/comments`, fields: {}, isPastRights: ({ status }) => status === 422 };
  },
  async requiresStatus(api, root, facts, name) {
    const branch = await api.call('GET', `${root}/branches/${branchOf(facts)}`);
    if (listAt(branch, 'protection', 'required_status_checks', 'contexts').includes(name)) return true;
    return listAt(await api.call('GET', `${root}/rules/branches/${branchOf(facts)}?per_page=100`))
      .flatMap((rule) => listAt(rule, 'parameters', 'required_status_checks'))
      .some((check) => stringAt(check, 'context') === name);
  },
  howToRequire: (name, branch) => `Require the status check "${name}" in a ruleset or a protection rule for ${branch}.`,
  eventLabels: ['Pushes', 'Pull requests', 'Issue comments', 'Merge groups'],
  hook: (url, secret) => ({ active: true, events: GITHUB_EVENTS, config: { url, secret, content_type: 'json' } }),
  isComplete: (hook) => hasEvents(hook, GITHUB_EVENTS),
};

const GITEA_EVENTS = ['push', 'pull_request', 'pull_request_sync', 'pull_request_comment'];

const gitea: SetUpDialect = {
  root: github.root,
  rights: {
    statuses: 'the scope write:repository, and a user who may write to the repository',
    comments: 'the scope write:issue',
    webhook: 'a user who is an admin of the repository',
  },
  statusProbe: (root) => ({
    path: `${root}/statuses/${NO_COMMIT}`,
    // A commit that is missing would be a server error in Gitea's log.
    fields: { state: 0 },
    isPastRights: ({ status }) => status === 422,
  }),
  commentProbe: (_api, root) =>
    Promise.resolve({ path: `${root}/issues/0/comments`, fields: {}, isPastRights: ({ status }) => status === 422 }),
  whyWritersAreHidden: (facts) =>
    valueAt(facts, 'permissions', 'admin') === true ? undefined : "the token's user is no admin of the repository",
  async requiresStatus(api, root, facts, name) {
    const branch = await api.call('GET', `${root}/branches/${branchOf(facts)}`);
    const patterns = listAt(branch, 'status_check_contexts').filter((pattern) => typeof pattern === 'string');
    // With no pattern, Gitea requires every status.
    return (
      valueAt(branch, 'enable_status_check') === true &&
      (patterns.length === 0 ||
        patterns.some((pattern) => pattern === name || picomatch.isMatch(name, pattern, { bash: true })))
    );
  },
  howToRequire: (name, branch) => `Add a protection rule for ${branch} with the status check "${name}".`,
  eventLabels: ['Push', 'Pull Request', 'Pull Request Synchronized', 'Pull Request Comment'],
  hook: (url, secret) => ({ ...github.hook(url, secret), type: 'gitea', events: GITEA_EVENTS }),
  isComplete: (hook) => hasEvents(hook, GITEA_EVENTS),
};

const GITLAB_EVENTS = { push_events: true, merge_requests_events: true, note_events: true, pipeline_events: true };

const gitlab: SetUpDialect = {
  root: (slug) => `projects/${encodeURIComponent(slug)}`,
  rights: {
    statuses: 'the scope api, and the role Developer or higher',
    comments: 'the scope api',
    webhook: 'the role Maintainer',
  },
  statusProbe: (root) => ({
    path: `${root}/statuses/${NO_COMMIT}`,
    fields: { state: 'pending' },
    isPastRights: ({ status, message }) => status === 404 && /commit not found/i.test(message),
  }),
  commentProbe: (_api, root) =>
    Promise.resolve({
      path: `${root}/merge_requests/0/notes`,
      fields: { body: 'A test of the connection' },
      isPastRights: ({ status }) => status === 404,
    }),
  requiresStatus: (_api, _root, facts) =>
    Promise.resolve(valueAt(facts, 'only_allow_merge_if_pipeline_succeeds') === true),
  howToRequire: () => 'Switch on "Pipelines must succeed" in the settings of merge requests.',
  eventLabels: ['Push events', 'Merge request events', 'Comments', 'Pipeline events'],
  hook: (url, secret) => ({
    url,
    [secret.startsWith(SIGNING_TOKEN) ? 'signing_token' : 'token']: secret,
    ...GITLAB_EVENTS,
  }),
  isComplete: (hook) =>
    Object.keys(GITLAB_EVENTS).every((event) => valueAt(hook, event) === true) &&
    !stringAt(hook, 'alert_status').includes('disabled'),
};

export const SET_UP_DIALECTS: Readonly<Record<Repository['forge'], SetUpDialect>> = { github, gitlab, gitea };
