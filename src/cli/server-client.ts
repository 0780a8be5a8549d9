import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { httpFetch, type Response, reasonOf } from '../fetch/http.ts';

export interface Call {
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

interface Encoded {
  readonly body?: string | Buffer<ArrayBuffer>;
  readonly headers: Call['headers'];
}

const ATTEMPTS = 6;
const TIMEOUT_MS = 300_000;
/** Less than this fits in one packet as it is. */
const COMPRESS_FROM = 1400;
const PASSING_STATUSES = [429, 502, 503, 504];

/** The API of a running service. Its errors are sentences for the user. */
export class ServerClient {
  /** With no slash at the end. */
  readonly url: string;
  readonly #token: string;
  #hasAnswered = false;

  constructor(url: string, token = process.env.CROSSCHECK_TOKEN?.trim()) {
    if (!/^https?:\/\/[^?#@]+$/.test(url) || !URL.canParse(url)) {
      throw new Error('--server must be an address such as https://crosscheck.example.org');
    }
    if (!token || !/^[ -~]+$/.test(token)) throw new Error('set CROSSCHECK_TOKEN to a token of the project');
    this.url = url.replace(/\/+$/, '');
    this.#token = token;
  }

  get<Reply>(route: string, headers?: Call['headers']): Promise<Reply> {
    return this.#call('GET', route, { headers });
  }

  post<Reply>(route: string, call: Call): Promise<Reply> {
    return this.#call('POST', route, call);
  }

  patch<Reply>(route: string, call: Call): Promise<Reply> {
    return this.#call('PATCH', route, call);
  }

  delete<Reply>(route: string): Promise<Reply> {
    return this.#call('DELETE', route, {});
  }

  /** Every page of a list. */
  async list<Item>(route: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let query: string | null = ''; query !== null; ) {
      const page: { items: Item[]; next: string | null } = await this.get(`${route}?limit=100${query}`);
      items.push(...page.items);
      query = page.next && `&cursor=${page.next}`;
    }
    return items;
  }

  /** Rides out a restart of the service, so every call must be safe to repeat. */
  async #call<Reply>(method: string, route: string, call: Call): Promise<Reply> {
    const request = await encoded(call);
    for (let attempt = 1; ; attempt++) {
      const answer = await this.#send(method, route, request).catch((error: unknown) => {
        // An address that has never answered is more likely a mistake than an outage.
        if (attempt < (this.#hasAnswered ? ATTEMPTS : 2)) return undefined;
        throw new Error(`cannot reach ${this.url}: ${reasonOf(error)}`);
      });
      this.#hasAnswered ||= answer !== undefined;
      if (answer && (!PASSING_STATUSES.includes(answer.response.status) || attempt === ATTEMPTS)) {
        return this.#replyOf(answer.response, answer.text) as Reply;
      }
      await sleep(2 ** (attempt - 1) * 1000);
    }
  }

  async #send(method: string, route: string, request: Encoded): Promise<{ response: Response; text: string }> {
    const response = await httpFetch(new URL(`${this.url}/v1${route}`), {
      ...request,
      method,
      headers: { authorization: `Bearer ${this.#token}`, ...request.headers },
      // A redirect would turn the upload into a GET.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, text: await response.text() };
  }

  #replyOf({ ok, status, headers }: Response, text: string): unknown {
    const type = headers.get('content-type') ?? '';
    if (ok && type.startsWith('application/json')) return JSON.parse(text);
    if (type.startsWith('application/problem+json')) {
      throw new Error(`${this.url} answers ${status}: ${(JSON.parse(text) as { detail: string }).detail}`);
    }
    throw new Error(
      `${this.url} answers ${status}, and not as Crosscheck would. Check --server, and any proxy before it.`,
    );
  }
}

async function encoded({ body, headers }: Call): Promise<Encoded> {
  if (body === undefined) return { headers };
  const json = JSON.stringify(body);
  const typed = { 'content-type': 'application/json', ...headers };
  if (json.length < COMPRESS_FROM) return { body: json, headers: typed };
  return { body: await promisify(gzip)(json), headers: { 'content-encoding': 'gzip', ...typed } };
}

/** A project's token needs no `--project`. */
export async function projectRoute(client: ServerClient, chosen: string | undefined): Promise<string> {
  const name = chosen ?? (await client.get<{ project: string | null }>('/me')).project;
  if (name === null) throw new Error('name the project with --project');
  return `/projects/${encodeURIComponent(name)}`;
}
