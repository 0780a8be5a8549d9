import { nameMatcher } from '../../config/name-matcher.ts';
import { type Headers, httpFetch, isLoopback, type Response, reasonOf } from '../http.ts';

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Buffer;
  /** Who answered, after redirects. */
  readonly url: URL;
}

export interface Message {
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes it a POST, which follows no redirect. */
  readonly form?: URLSearchParams;
}

export interface NetworkOptions {
  /** Globs over `host` or `host:port`. Without a list, any host may be reached. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** How long a host may take to start its answer. */
  readonly patienceMs?: number;
}

const PATIENCE_MS = 5000;
const TRANSFER_MS = 120_000;
/** A host that did not answer is not asked again for so long. */
export const FORGET_MS = 120_000;
const MAX_BYTES = 100_000_000;
const MAX_REDIRECTS = 5;

/** Every request for a download goes through here. */
export class Network {
  readonly #options: NetworkOptions;
  readonly #silent = new Map<string, { readonly error: Error; readonly until: number }>();

  constructor(options: NetworkOptions) {
    this.#options = options;
  }

  get isRestricted(): boolean {
    return this.#options.allowedHosts !== undefined;
  }

  /** Throws unless the operator lists the host. */
  permit({ host }: URL): void {
    if (this.#options.allowedHosts?.some((pattern) => nameMatcher(pattern)(host)) === false)
      throw new Error(`the service downloads only from the hosts in CROSSCHECK_REGISTRIES, and ${host} is not one`);
  }

  /** `referrer` is whoever named the address, if not the repository. */
  async request(first: URL, message: Message = {}, referrer: URL = first): Promise<Reply> {
    let [url, from] = [first, referrer];
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      this.permit(url);
      if (isLoopback(url) ? !isLoopback(from) : url.protocol !== 'https:')
        throw new Error(
          `${url.protocol}//${url.host} is refused: downloads use HTTPS, unless they stay on this machine`,
        );
      const { authorization: _, ...anonymous } = message.headers ?? {};
      const reply = await this.#send(url, url.origin === first.origin ? message : { headers: anonymous });
      const location = reply.headers.get('location');
      if (location === null || reply.status < 300 || reply.status > 399 || message.form) return reply;
      [url, from] = [new URL(location, url), url];
    }
    throw new Error(`${first.host} redirects more than ${MAX_REDIRECTS} times`);
  }

  async #send(url: URL, { headers, form }: Message): Promise<Reply> {
    const silence = this.#silent.get(url.host);
    if (silence && silence.until > Date.now()) throw silence.error;
    const controller = new AbortController();
    const giveUpIn = (ms: number): NodeJS.Timeout =>
      setTimeout(() => controller.abort(new Error(`timed out after ${ms / 1000} s`)), ms);
    let timer = giveUpIn(this.#options.patienceMs ?? PATIENCE_MS);
    try {
      const response = await httpFetch(withoutUser(url), {
        headers,
        ...(form && { method: 'POST', body: form }),
        redirect: 'manual',
        signal: controller.signal,
      }).catch((error: unknown) => this.#giveUpOn(url, error));
      clearTimeout(timer);
      timer = giveUpIn(TRANSFER_MS);
      return { status: response.status, headers: response.headers, body: await bodyOf(response), url };
    } finally {
      clearTimeout(timer);
    }
  }

  #giveUpOn({ host }: URL, failure: unknown): never {
    const error = new Error(`${host} cannot be reached: ${reasonOf(failure)}`);
    this.#silent.set(host, { error, until: Date.now() + FORGET_MS });
    throw error;
  }
}

function withoutUser(url: URL): URL {
  return Object.assign(new URL(url), { username: '', password: '' });
}

async function bodyOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}
