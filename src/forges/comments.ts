import { type Json, stringAt, valueAt } from '../manifests/json.ts';
import type { Api } from './api.ts';
import type { CommentDialect } from './dialect.ts';
import { isRefusal } from './errors.ts';
import type { Comment, PostedComment } from './forge.ts';
import { idAt, timeAt } from './payload.ts';
import { digestOf } from './signatures.ts';

const CUT_NOTICE = '_This report is cut short to fit a comment._\n\n';

/** Keeps one report on each pull request of a repository, and replies to people. */
export class Comments {
  readonly limit: number;
  readonly #api: Api;
  readonly #dialect: CommentDialect;
  readonly #slug: string;
  readonly #marker: string;

  constructor(api: Api, dialect: CommentDialect, slug: string, name: string) {
    this.#api = api;
    this.#dialect = dialect;
    this.#slug = slug;
    this.#marker = `<!-- ${encodeURIComponent(name)} report -->`;
    this.limit = dialect.maxBytes - Buffer.byteLength(`${this.#marker}\n\n`);
  }

  async keep({ pullRequest, body, rememberedId }: Comment): Promise<PostedComment> {
    const text = `${this.#marker}\n\n${fitted(this.#dialect.disarm?.(body) ?? body, this.limit)}`;
    const remembered = rememberedId === undefined ? undefined : await this.#edit(pullRequest, rememberedId, text);
    if (remembered) return remembered;

    // Anyone can copy the marker, and a token that may write can often edit their comment. So the author decides.
    const marked = await this.#marked(pullRequest);
    const self = marked.length > 0 ? await this.#self() : undefined;
    const editOwn = async (author: string | undefined): Promise<PostedComment | undefined> => {
      const own = marked.find((comment) => author !== undefined && comment.author === author);
      return own && this.#edit(pullRequest, own.id, text);
    };
    const edited = await editOwn(self);
    if (edited !== undefined) return edited;

    const path = this.#dialect.listPath(this.#slug, pullRequest);
    const created = this.#posted(await this.#api.call('POST', path, { body: text }));
    // A token that may not ask who it is has just learnt that from its new comment.
    const earlier = self === undefined ? await editOwn(created.author) : undefined;
    if (earlier !== undefined) await this.#api.call('DELETE', this.#path(pullRequest, created.id));
    return earlier ?? created;
  }

  async find(pullRequest: number, id: string): Promise<PostedComment | undefined> {
    const comment = await this.#api.find(this.#path(pullRequest, id));
    return comment === undefined ? undefined : this.#posted(comment);
  }

  async reply(pullRequest: number, body: string): Promise<void> {
    const text = this.#dialect.disarm?.(body) ?? body;
    await this.#api.call('POST', this.#dialect.listPath(this.#slug, pullRequest), { body: text });
  }

  /** Gives nothing if the comment is gone, or belongs to the user of an earlier token. */
  async #edit(pullRequest: number, id: string, text: string): Promise<PostedComment | undefined> {
    try {
      return this.#posted(await this.#api.call(this.#dialect.editMethod, this.#path(pullRequest, id), { body: text }));
    } catch (error) {
      if (isRefusal(error, 403, 404, 410)) return undefined;
      throw error;
    }
  }

  async #marked(pullRequest: number): Promise<PostedComment[]> {
    const marked: PostedComment[] = [];
    const path = this.#dialect.listPath(this.#slug, pullRequest) + this.#dialect.listQuery;
    for await (const comment of this.#api.list(path)) {
      if (stringAt(comment, 'body').startsWith(this.#marker)) marked.push(this.#posted(comment));
    }
    return marked;
  }

  /** Unknown for the token of a GitHub App, and for a Gitea token without the scope `read:user`. */
  async #self(): Promise<string | undefined> {
    try {
      return userOf(await this.#api.call('GET', 'user'));
    } catch (error) {
      if (isRefusal(error, 401, 403, 404)) return undefined;
      throw error;
    }
  }

  #posted(comment: Json): PostedComment {
    const id = idAt(comment);
    if (id === undefined) throw this.#api.fault('answered with a comment that has no id.');
    return {
      id,
      author: userOf(valueAt(comment, this.#dialect.authorField)),
      version: digestOf(stringAt(comment, 'body')).slice(0, 32),
      editedAt: timeAt(comment, 'updated_at') ?? Date.now(),
    };
  }

  #path(pullRequest: number, id: string): string {
    return this.#dialect.itemPath(this.#slug, pullRequest, encodeURIComponent(id));
  }
}

function userOf(user: Json | undefined): string | undefined {
  return stringAt(user, 'login') || stringAt(user, 'username') || idAt(user);
}

/** Cuts between lines, since half a line could leave a code span open and turn its text into markup. */
function fitted(body: string, limit: number): string {
  const bytes = Buffer.from(body);
  if (bytes.length <= limit) return bytes.toString();
  const end = bytes.lastIndexOf('\n', limit - Buffer.byteLength(CUT_NOTICE));
  return CUT_NOTICE + bytes.toString('utf8', 0, Math.max(end, 0));
}
