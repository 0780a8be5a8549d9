import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { groupOf, idOf } from './objects.ts';
import { until } from './wait.ts';

/** The field manager of what GitOps would apply. */
export const GITOPS = 'crosscheck-gitops';

/** An answer of the API server that is not a success. */
export class Refusal extends Error {
  readonly code: number;

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** For `catch`: a refusal with one of these codes becomes undefined. */
export const ignoring =
  (...codes) =>
  (error) => {
    if (!(error instanceof Refusal && codes.includes(error.code))) throw error;
  };

/** The few calls to a Kubernetes API server that the driver makes. */
export class Api {
  readonly #server;
  readonly #headers;
  readonly #agent;
  readonly #resources = new Map();

  constructor({ server, token, tls }) {
    this.#server = server;
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
    this.#agent = new Agent({ ...tls, keepAlive: true });
  }

  async get(object) {
    return this.#pathOf(object)
      .then((path) => this.#call('GET', path))
      .catch(ignoring(404));
  }

  /** Across all namespaces. */
  async list(type, query = {}) {
    const { items, metadata } = await this.#call('GET', await this.#pathOf(type), query);
    const { apiVersion, kind } = type;
    return { items: items.map((item) => ({ apiVersion, kind, ...item })), resourceVersion: metadata.resourceVersion };
  }

  async *watch(type, resourceVersion, signal) {
    const response = await this.#send('GET', await this.#pathOf(type), { watch: true, resourceVersion }, { signal });
    for await (const line of createInterface({ input: response })) yield JSON.parse(line);
  }

  async apply(object, fieldManager = GITOPS, query = {}) {
    const options = { fieldManager, force: true, fieldValidation: 'Strict', ...query };
    const send = async () =>
      this.#call('PATCH', await this.#pathOf(object), options, { body: object, type: 'apply-patch+yaml' });
    const applied = await send().catch(ignoring(404));
    if (applied) return applied;
    // The kind may have lost this version, or changed its scope, since it was discovered.
    await this.#discover(object);
    return send();
  }

  async merge(object, patch, subresource = '') {
    const path = (await this.#pathOf(object)) + subresource;
    return this.#call('PATCH', path, { fieldManager: 'crosscheck-driver' }, { body: patch, type: 'merge-patch+json' });
  }

  async delete(object) {
    await this.#pathOf(object)
      .then((path) => this.#call('DELETE', path, { propagationPolicy: 'Background' }))
      .catch(ignoring(404));
  }

  async deleteAndWait(object) {
    await this.delete(object);
    await until(`${idOf(object)} to go`, async () => !(await this.get(object)));
  }

  /** The type at a version that is served now, its own if possible. */
  async served(type) {
    const group = groupOf(type);
    const versions = group ? (await this.#call('GET', `/apis/${group}`).catch(ignoring(404)))?.versions : [];
    for (const apiVersion of new Set([type.apiVersion, ...(versions ?? []).map(({ groupVersion }) => groupVersion)])) {
      if (await this.#discover({ ...type, apiVersion })) return { ...type, apiVersion };
    }
    return undefined;
  }

  close() {
    this.#agent.destroy();
  }

  async #discover({ apiVersion, kind }) {
    const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const listed = await this.#call('GET', root).catch(ignoring(404));
    const found = listed?.resources.find((resource) => resource.kind === kind && !resource.name.includes('/'));
    const resource = found && { root, ...found };
    this.#resources.set(`${apiVersion}/${kind}`, resource);
    return resource;
  }

  async #pathOf({ apiVersion, kind, metadata }) {
    const resource = this.#resources.get(`${apiVersion}/${kind}`) ?? (await this.#discover({ apiVersion, kind }));
    if (!resource) throw new Refusal(404, `no matches for kind "${kind}" in version "${apiVersion}"`);
    if (!metadata) return `${resource.root}/${resource.name}`;
    const scope = resource.namespaced ? `/namespaces/${encodeURIComponent(metadata.namespace ?? 'default')}` : '';
    return `${resource.root}${scope}/${resource.name}/${encodeURIComponent(metadata.name)}`;
  }

  async #call(method, path, query = {}, options = {}) {
    return JSON.parse(await text(await this.#send(method, path, query, options)));
  }

  async #send(method, path, query, { body, type, signal }) {
    const headers = { ...this.#headers, ...(type && { 'content-type': `application/${type}` }) };
    const url = `${this.#server}${path}?${new URLSearchParams(query)}`;
    const response = await new Promise((resolve, reject) => {
      request(url, { method, headers, signal, agent: this.#agent }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
    if (response.statusCode < 300) return response;
    const answer = await text(response);
    const isStatus = response.headers['content-type']?.includes('json');
    throw new Refusal(response.statusCode, isStatus ? JSON.parse(answer).message : answer.trim());
  }
}
