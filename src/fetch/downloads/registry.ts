import { hash } from 'node:crypto';
import { type Json, listAt, stringAt } from '../../manifests/json.ts';
import { type Credentials, IDENTITY_TOKEN } from './docker-credentials.ts';
import { basicAuthorization, type Message, type Network, type Reply } from './network.ts';
import { isDigest, type OciReference } from './oci-reference.ts';

export type CredentialStore = (host: string) => Promise<Credentials | undefined>;

/** The registry answered, and has no such thing. */
export class NotFoundError extends Error {}

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
/** As images name it. */
export const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
const MAX_TAG_PAGES = 100;

/** The pulling side of the OCI distribution protocol, for one repository. */
export class RegistryClient {
  readonly #network: Network;
  readonly #credentialsOf: CredentialStore;
  readonly #registry: URL;
  readonly #repository: string;
  #authorization: string | undefined;

  constructor({ registry, repository }: OciReference, network: Network, credentialsOf: CredentialStore) {
    this.#registry = registry;
    this.#repository = repository;
    this.#network = network;
    this.#credentialsOf = credentialsOf;
  }

  /** Of an index, the manifest for this machine or else the first: every platform has the same definitions. */
  async manifest(version: string): Promise<Json> {
    const top = await this.#manifest(version);
    const entries = listAt(top, 'manifests');
    const chosen = entries.find((entry) => stringAt(entry, 'platform', 'architecture') === ARCHITECTURE) ?? entries[0];
    return chosen === undefined ? top : this.#manifest(digestOf(chosen));
  }

  async blob(descriptor: Json): Promise<Buffer> {
    const digest = digestOf(descriptor);
    return verified((await this.#get(`blobs/${digest}`)).body, digest);
  }

  async tags(): Promise<string[]> {
    const pages: Json[] = [];
    for (let query: string | undefined = ''; query !== undefined && pages.length < MAX_TAG_PAGES; ) {
      const reply = await this.#get(`tags/list${query}`);
      pages.push(jsonIn(reply));
      query = /<[^>?]*(\?[^>]*)>;\s*rel="?next/.exec(reply.headers.get('link') ?? '')?.[1];
    }
    return pages.flatMap((page) => listAt(page, 'tags')).filter((tag) => typeof tag === 'string');
  }

  async #manifest(version: string): Promise<Json> {
    const reply = await this.#get(`manifests/${version}`, { accept: MANIFEST_TYPES });
    const digest = isDigest(version) ? version : (reply.headers.get('docker-content-digest') ?? '');
    if (isDigest(digest)) verified(reply.body, digest);
    return jsonIn(reply);
  }

  async #get(path: string, headers: Message['headers'] = {}): Promise<Reply> {
    const url = new URL(`/v2/${this.#repository}/${path}`, this.#registry);
    const send = (): Promise<Reply> =>
      this.#network.request(url, {
        headers: { ...headers, ...(this.#authorization && { authorization: this.#authorization }) },
      });
    let reply = await send();
    // Whoever the registry redirects to has no say in where its credentials go.
    if (reply.status === 401 && reply.url.origin === url.origin) {
      this.#authorization = await this.#answer(reply.headers.get('www-authenticate') ?? '');
      reply = await send();
    }
    return this.#accepted(reply);
  }

  async #answer(challenge: string): Promise<string | undefined> {
    const parameter = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`, 'i').exec(challenge)?.[1] ?? '';
    if (!/^bearer\b/i.test(challenge) || !URL.canParse(parameter('realm'))) {
      const credentials = await this.#credentialsOf(this.#registry.host);
      return credentials && basicAuthorization(credentials.user, credentials.secret);
    }
    const reply = await this.#askRealm(new URL(parameter('realm')), {
      service: parameter('service'),
      scope: `repository:${this.#repository}:pull`,
    });
    const granted = jsonIn(this.#accepted(reply));
    const token = stringAt(granted, 'token') || stringAt(granted, 'access_token');
    if (!/^[!-~]+$/.test(token)) throw new Error(`${reply.url.host} gave no token`);
    return `Bearer ${token}`;
  }

  /**
   * As with Docker, the realm gets the registry's login, which the registry could as well have asked for itself. It never
   * gets the login for its own host: the token goes to the registry, and any registry can name any realm.
   */
  async #askRealm(realm: URL, wanted: Readonly<Record<string, string>>): Promise<Reply> {
    const credentials = await this.#credentialsOf(this.#registry.host);
    if (credentials?.user === IDENTITY_TOKEN) {
      const form = new URLSearchParams({
        ...wanted,
        grant_type: 'refresh_token',
        refresh_token: credentials.secret,
        client_id: 'crosscheck',
      });
      return this.#network.request(realm, { form }, this.#registry);
    }
    for (const [name, value] of Object.entries(wanted)) realm.searchParams.set(name, value);
    const headers = credentials && { authorization: basicAuthorization(credentials.user, credentials.secret) };
    return this.#network.request(realm, { headers }, this.#registry);
  }

  #accepted(reply: Reply): Reply {
    const { status, url } = reply;
    if (status === 200) return reply;
    if (status === 404) throw new NotFoundError(`${this.#registry.host} does not have it`);
    if (status === 401 || status === 403)
      throw new Error(
        `${url.host} refuses access. If the package exists and is private, run "docker login ${this.#registry.host}"`,
      );
    throw new Error(`${url.host} answers with status ${status}`);
  }
}

function digestOf(descriptor: Json): string {
  const digest = stringAt(descriptor, 'digest');
  if (!isDigest(digest)) throw new Error('its manifest has a malformed digest');
  return digest;
}

function verified(content: Buffer, digest: string): Buffer {
  const [algorithm = '', expected] = digest.split(':');
  if (hash(algorithm, content) !== expected)
    throw new Error(`what the registry sent does not match the digest ${digest}`);
  return content;
}

function jsonIn({ body, url }: Reply): Json {
  try {
    return JSON.parse(body.toString()) as Json;
  } catch {
    throw new Error(`${url.host} does not answer as a registry does`);
  }
}
