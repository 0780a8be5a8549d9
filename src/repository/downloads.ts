import type { Bundle } from '../support/bundle.ts';
import { messageOf } from '../support/errors.ts';

/** Plain data, so that a sandbox can send it to its parent. */
export interface DownloadRequest {
  /**
   * - `module`: a KCL source, as function-kcl spells it.
   * - `package`: a Provider or Configuration, as a name with a tag, a digest or a range. It gives `PACKAGE_FILE`, and
   *   for a range the `version` that was taken.
   * - `function-code`: a Function's package, as its `config` and, if that has one of `SOURCE_VARIABLES`, all in `src`.
   * - `image`: a Function's package, as the `manifest` and `config` of its image.
   * - `generated`: a folder of the working tree that a project's tools write and that git ignores.
   */
  readonly kind: 'module' | 'package' | 'image' | 'function-code' | 'generated';
  readonly source: string;
}

/** Rejects with an error whose message tells a user why the files cannot be had. */
export type Downloader = (request: DownloadRequest) => Promise<Bundle>;

export type Download = { readonly files: Bundle } | { readonly reason: string };

export const PACKAGE_FILE = 'package.yaml';
/** What a project's build sets in a function's image, by the built-in that the image is based on. */
export const SOURCE_VARIABLES = {
  'function-kcl': 'FUNCTION_KCL_DEFAULT_SOURCE=/src',
  'function-go-templating': 'FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE=/src',
};
const MAX_DOWNLOADS = 500;
const NOT_YET: Download = { reason: 'it has not been downloaded' };

export const noDownloads: Downloader = () => Promise.reject(new Error('nothing is downloaded here'));

/**
 * What a check or a render has from outside its bundles. Evaluators are synchronous and learn what they need as they
 * go, so work that asks for something new is done again once that has arrived.
 */
export class Downloads {
  /** Why nothing may be downloaded, if that is so. */
  readonly refusal: string | undefined;
  readonly #answers = new Map<string, Download>();
  readonly #wanted = new Map<string, DownloadRequest>();

  constructor(refusal?: string) {
    this.refusal = refusal;
  }

  /**
   * Whether something has been asked for that has not arrived. Until it has, nothing made from an answer may be cached.
   */
  get isPending(): boolean {
    return this.#wanted.size > 0;
  }

  get hasAnswers(): boolean {
    return this.#answers.size > 0;
  }

  get(request: DownloadRequest): Download {
    if (this.refusal !== undefined) return { reason: this.refusal };
    const key = `${request.kind} ${request.source}`;
    const answer = this.#answers.get(key);
    if (answer) return answer;
    if (this.#answers.size + this.#wanted.size >= MAX_DOWNLOADS && !this.#wanted.has(key))
      return { reason: `one run downloads at most ${MAX_DOWNLOADS} sources` };
    this.#wanted.set(key, request);
    return NOT_YET;
  }

  /** Runs some work, downloads what it asked for, and runs it again, until it asks for nothing new. */
  async complete<Result>(download: Downloader, work: () => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      const result = await work();
      if (!this.isPending) return result;
      await Promise.all(
        [...this.#wanted].map(async ([key, request]) => {
          const answer = await download(request).then(
            (files) => ({ files }),
            (error: unknown) => ({ reason: messageOf(error) }),
          );
          this.#answers.set(key, answer);
          this.#wanted.delete(key);
        }),
      );
    }
  }
}
