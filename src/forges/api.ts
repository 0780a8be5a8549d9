import { type Headers, httpFetch, type Response, reasonOf } from '../fetch/http.ts';
import { isList, type Json } from '../manifests/json.ts';
import type { Credentials } from './credentials.ts';
import { ForgeError, isRefusal } from './errors.ts';
import { retryAdviceOf } from './retry-advice.ts';
import { statusLine } from './status-text.ts';

const MAX_REDIRECTS = 3;
const MAX_PAGES = 200;
const MAX_REPLY_MIB = 64;
const MAX_MESSAGE = 600;

export interface ApiSettings {
  readonly title: string;
  /** Ends in a slash. */
  readonly root: URL;
  readonly credentials: Credentials;
  readonly headers: (token: string) => Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

type Method = 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE';
type Fields = Readonly<Record<string, Json | undefined>>;

interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

/** A forge's REST API. The token goes to the origin of its root and nowhere else. */
export class Api {
  readonly #settings: ApiSettings;
  /** Those that were sent, which no message may repeat. */
  readonly #tokens = new Set<string>();

  constructor(settings: ApiSettings) {
    this.#settings = settings;
  }

  async call(method: Method, path: string, fields?: Fields): Promise<Json> {
    return this.#parse(await this.#send(method, new URL(path, this.#settings.root), fields));
  }

  /** Gives nothing for what does not exist. */
  async find(path: string): Promise<Json | undefined> {
    try {
      return await this.call('GET', path);
    } catch (error) {
      if (isRefusal(error, 404, 410)) return undefined;
      throw error;
    }
  }

  /** The items of a list. A page is fetched only when the one before it is used up. */
  async *list(path: string): AsyncGenerator<Json> {
    let url: URL | undefined = new URL(path, this.#settings.root);
    for (let pages = 0; url; pages++) {
      if (pages === MAX_PAGES) throw this.fault(`has more than ${MAX_PAGES} pages of ${path}.`);
      const reply = await this.#send('GET', url);
      const items = this.#parse(reply);
      if (!isList(items)) throw this.fault(`did not answer with a list for ${path}.`);
      yield* items;
      url = nextPage(url, reply.headers);
    }
  }

  /** An error whose message goes on from the forge's name. */
  fault(predicate: string, details: ConstructorParameters<typeof ForgeError>[1] = { retryable: false }): ForgeError {
    const masked = [...this.#tokens].reduce((text, token) => text.replaceAll(token, '[token]'), predicate);
    return new ForgeError(statusLine(`${this.#settings.title} ${masked}`, MAX_MESSAGE), details);
  }

  async #send(method: Method, url: URL, fields?: Fields, redirects = 0): Promise<Reply> {
    const { credentials } = this.#settings;
    let reply = await this.#exchange(method, url, fields);
    // An App's token is revoked when the App is installed anew.
    if (reply.status === 401 && credentials.forget) {
      credentials.forget();
      reply = await this.#exchange(method, url, fields);
    }
    const { status, headers, text } = reply;
    if (status < 300) return reply;
    const answered = `answered ${status} to ${method} ${url.pathname}`;
    if (status >= 400) throw this.fault(`${answered}: ${text}`, { status, ...retryAdviceOf(status, headers, text) });

    // A renamed repository redirects. Only 307 and 308 ask for a write to be sent again.
    const target = URL.parse(headers.get('location') ?? '', url.href);
    const repeatable = method === 'GET' || status === 307 || status === 308;
    if (target?.origin !== url.origin || !repeatable || redirects === MAX_REDIRECTS) {
      throw this.fault(`${answered}, a redirect that is not followed. Check the project's apiUrl and slug.`);
    }
    return this.#send(method, target, fields, redirects + 1);
  }

  async #exchange(method: Method, url: URL, fields?: Fields): Promise<Reply> {
    const { credentials, headers, timeoutMs } = this.#settings;
    const token = await credentials.token();
    this.#tokens.add(token);
    try {
      const response = await httpFetch(url, {
        method,
        headers: {
          ...headers(token),
          'user-agent': 'crosscheck',
          ...(fields && { 'content-type': 'application/json' }),
        },
        ...(fields && { body: JSON.stringify(fields) }),
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      });
      return { status: response.status, headers: response.headers, text: await boundedText(response) };
    } catch (error) {
      throw this.fault(`gave no usable answer to ${method} ${url.href}: ${reasonOf(error)}`, { retryable: true });
    }
  }

  #parse({ text }: Reply): Json {
    try {
      return text === '' ? null : (JSON.parse(text) as Json);
    } catch {
      throw this.fault("did not answer with JSON. Check that the project's apiUrl is the root of the API.");
    }
  }
}

/** Takes only the query from a link: a forge behind a proxy may name a host that is not the configured one. */
function nextPage(current: URL, headers: Headers): URL | undefined {
  const next = new URL(current);
  const link = /<([^<>]*)>\s*;\s*rel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  const page = headers.get('x-next-page');
  if (link !== undefined) next.search = URL.parse(link, current.href)?.search ?? current.search;
  else if (page) next.searchParams.set('page', page);
  return next.href === current.href ? undefined : next;
}

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_MIB * 2 ** 20) throw new RangeError(`the reply is larger than ${MAX_REPLY_MIB} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
