import { type Json, stringAt, valueAt } from '../../manifests/json.ts';
import type { Api } from '../api.ts';
import { ForgeError, isRefusal } from '../errors.ts';
import type { Repository } from '../forge.ts';
import { type Probe, SET_UP_DIALECTS, type SetUpDialect } from './dialects.ts';
import type { ConnectionFinding, SetUp } from './set-up.ts';

type Result = Omit<ConnectionFinding, 'subject'>;

const ok = (detail: string): Result => ({ state: 'ok', detail });
const warning = (detail: string): Result => ({ state: 'warning', detail });
const failed = (detail: string): Result => ({ state: 'failed', detail });

export class SetUpOverApi implements SetUp {
  readonly eventLabels: readonly string[];
  readonly #api: Api;
  readonly #dialect: SetUpDialect;
  readonly #repository: Repository;
  readonly #root: string;
  readonly #statusName: string;

  constructor(api: Api, repository: Repository, statusName: string) {
    this.#api = api;
    this.#dialect = SET_UP_DIALECTS[repository.forge];
    this.#repository = repository;
    this.#root = this.#dialect.root(repository.slug);
    this.#statusName = statusName;
    this.eventLabels = this.#dialect.eventLabels;
  }

  async test(webhookUrl: string): Promise<ConnectionFinding[]> {
    let facts: Json;
    try {
      facts = await this.#api.call('GET', this.#root);
      if (valueAt(facts, 'id') === undefined) throw this.#api.fault('did not answer with a repository. Check apiUrl.');
    } catch (error) {
      return [{ subject: 'api', ...failed(this.#whyUnseen(error)) }];
    }
    const hidden = this.#dialect.whyWritersAreHidden?.(facts);
    const noApprovals = `Nobody can approve by comment: ${hidden}, and so may not ask who can write to it.`;
    return Promise.all([
      finding('api', async () => ok(`The API shows ${this.#repository.slug} to the token.`)),
      finding('statuses', () => this.#mayWrite('statuses', async () => this.#dialect.statusProbe(this.#root))),
      finding('comments', () => this.#mayWrite('comments', () => this.#dialect.commentProbe(this.#api, this.#root))),
      ...(hidden ? [finding('approvals', async () => warning(noApprovals))] : []),
      finding('webhook', () => this.#testWebhook(webhookUrl)),
      finding('merges', () => this.#testMerges(facts)),
    ]);
  }

  async registerWebhook(url: string): Promise<string | undefined> {
    const path = `${this.#root}/hooks`;
    try {
      for (const hook of await this.#hooksTo(url))
        await this.#api.call('DELETE', `${path}/${Number(valueAt(hook, 'id'))}`);
      await this.#api.call('POST', path, this.#dialect.hook(url, this.#repository.webhookSecret));
      return undefined;
    } catch (error) {
      if (isRefusal(error, 403, 404))
        return `The token may not add a webhook. For that it needs ${this.#dialect.rights.webhook}.`;
      return messageOfForge(error);
    }
  }

  #whyUnseen(error: unknown): string {
    const said = messageOfForge(error);
    if (isRefusal(error, 401)) return `The token is wrong or has expired. ${said}`;
    if (!isRefusal(error, 403, 404)) return said;
    return `The token may not see ${this.#repository.slug}, or the repository's slug or apiUrl is wrong. ${said}`;
  }

  async #mayWrite(things: 'statuses' | 'comments', findProbe: () => Promise<Probe | undefined>): Promise<Result> {
    let probe: Probe | undefined;
    try {
      probe = await findProbe();
      if (probe === undefined)
        return warning(`The right to write ${things} can be tested once there is a pull request.`);
      await this.#api.call('POST', probe.path, probe.fields);
    } catch (error) {
      if (!(error instanceof ForgeError && probe?.isPastRights(error))) {
        if (!isRefusal(error, 401, 403, 404)) throw error;
        return failed(`The token may not write ${things}. It needs ${this.#dialect.rights[things]}.`);
      }
    }
    return ok(`The token may write ${things}.`);
  }

  async #testWebhook(url: string): Promise<Result> {
    try {
      const hooks = await this.#hooksTo(url);
      if (hooks.some((hook) => this.#dialect.isComplete(hook))) return ok(`A webhook sends events to ${url}.`);
      // It may be one of the organisation's or an App's, or have another of the service's addresses.
      if (hooks.length === 0) return warning(`The repository has no webhook to ${url}. Without one, no check starts.`);
      return failed(
        `The webhook to ${url} is switched off, or lacks one of these events: ${this.eventLabels.join(', ')}.`,
      );
    } catch (error) {
      if (!isRefusal(error, 403, 404)) throw error;
      return warning(`The token may not list webhooks, so see for yourself that one sends events to ${url}.`);
    }
  }

  async #testMerges(facts: Json): Promise<Result> {
    const branch = stringAt(facts, 'default_branch');
    return (await this.#dialect.requiresStatus(this.#api, this.#root, facts, this.#statusName))
      ? ok(`A merge into ${branch} waits for the check.`)
      : warning(`A change that is held can still be merged. ${this.#dialect.howToRequire(this.#statusName, branch)}`);
  }

  async #hooksTo(url: string): Promise<Json[]> {
    const hooks: Json[] = [];
    for await (const hook of this.#api.list(`${this.#root}/hooks`)) {
      if ((stringAt(hook, 'config', 'url') || stringAt(hook, 'url')) === url) hooks.push(hook);
    }
    return hooks;
  }
}

async function finding(subject: ConnectionFinding['subject'], test: () => Promise<Result>): Promise<ConnectionFinding> {
  const result = await test().catch((error: unknown) => warning(`This could not be tested. ${messageOfForge(error)}`));
  return { subject, ...result };
}

function messageOfForge(error: unknown): string {
  if (error instanceof ForgeError) return error.message;
  throw error;
}
