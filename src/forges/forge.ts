import type { IncomingHttpHeaders } from 'node:http';
import type { SetUp } from './set-up/set-up.ts';

export const FORGE_KINDS = ['github', 'gitlab', 'gitea'] as const;

export interface Repository {
  /** `gitea` covers Forgejo too. */
  readonly forge: (typeof FORGE_KINDS)[number];
  /** `owner/name`. On GitLab, a path of any depth or the project's number. */
  readonly slug: string;
  readonly cloneUrl: string;
  /** The root of the REST API. For GitLab and Gitea, the bare host will do. */
  readonly apiUrl: string;
  /** Either this or `app`. */
  readonly token?: string;
  readonly app?: GitHubApp;
  readonly webhookSecret: string;
}

export interface GitHubApp {
  /** The App's id, or its client id. */
  readonly id: string;
  /** PEM. */
  readonly privateKey: string;
}

/** One repository on GitHub, GitLab, Gitea or Forgejo. */
export interface Forge {
  /** Verifies and reads a webhook. Throws only `WebhookError`. */
  receive(headers: IncomingHttpHeaders, rawBody: Buffer): ForgeEvent | CommandEvent | PipelineEvent | IgnoredEvent;
  /** For git. It lasts for at least a quarter of an hour. Throws `ForgeError`. */
  accessToken(): Promise<string>;
  /** By a lasting name, the places where a commit's status belongs now. Only GitLab has several. Throws `ForgeError`. */
  placesOfStatus(subject: StatusSubject, status: CommitStatus): Promise<ReadonlyMap<string, StatusSubject>>;
  /** Safe to repeat. Throws `ForgeError`. */
  setStatus(subject: StatusSubject, status: CommitStatus): Promise<void>;
  /**
   * Writes the one comment of a pull request, whose id is to be passed next time. Throws `ForgeError`.
   * Safe to repeat, but two first calls at once would each create a comment.
   */
  keepComment(comment: Comment): Promise<PostedComment>;
  /** Gives nothing for one that was deleted. Throws `ForgeError`. */
  findComment(pullRequest: number, id: string): Promise<PostedComment | undefined>;
  /** Adds a short comment. Throws `ForgeError`. */
  reply(pullRequest: number, body: string): Promise<void>;
  /** The account with this name, if it may write to the repository now. Throws `ForgeError`. */
  findWriter(login: string): Promise<Account | undefined>;
  /** The UTF-8 bytes that a comment's body may take. A longer one loses its last lines. */
  readonly commentLimit: number;
  readonly setUp: SetUp;
}

/** A commit to check. It is plain JSON, and its commits and refs are well formed. */
export interface ForgeEvent {
  readonly kind: 'push' | 'pull-request' | 'merge-queue';
  /** The same for a repeated delivery. */
  readonly deliveryId: string;
  readonly commit: string;
  /** For a fork, this names a branch of the fork. */
  readonly branch?: string;
  /** The ref of the project's own repository that leads to the commit. */
  readonly fetchRef: string;
  /** A pull request's target or, for a push to any other branch, the default branch. */
  readonly baseBranch?: string;
  /** Where the branch stood before a push, where a pull request's target stood, or what a queue built the commit on. */
  readonly previousCommit?: string;
  readonly pullRequest?: number;
  /** True unless the payload shows that the branch is in the project's own repository. */
  readonly fromFork: boolean;
  /** The ids of the accounts that opened the pull request and pushed the commit, as far as the event names them. */
  readonly authors?: readonly string[];
}

export interface Account {
  /** It stays the same when the account is renamed. */
  readonly id: string;
  readonly login: string;
  readonly isBot: boolean;
}

/** A person's comment on a pull request that addresses Crosscheck. */
export interface CommandEvent {
  readonly kind: 'command';
  readonly pullRequest: number;
  readonly commentId: string;
  readonly author: Account;
  /** In milliseconds, on the forge's clock. */
  readonly writtenAt: number;
  readonly command: Command;
}

/** A command, or why a comment that looks like one is none. */
export type Command =
  | { readonly kind: 'approve'; readonly fingerprints: readonly string[]; readonly reason?: string }
  | { readonly kind: 'edited' | 'misplaced' | 'unknown' };

/** GitLab has a pipeline that may lack the status. */
export interface PipelineEvent {
  readonly kind: 'pipeline';
  readonly pipelineId: string;
  readonly commit: string;
  readonly pullRequest?: number;
}

export interface IgnoredEvent {
  readonly kind: 'ignored';
  readonly reason: string;
}

export type StatusSubject = Pick<ForgeEvent, 'commit'> &
  Partial<Pick<ForgeEvent, 'branch' | 'pullRequest' | 'fromFork'>> & { readonly pipeline?: Pipeline };

/** One of GitLab's. For merged results, its commit is a trial merge. */
export interface Pipeline {
  readonly id: number;
  readonly ref: string;
  readonly commit: string;
}

export interface CommitStatus {
  /** `error` is for a check that could not run. Every state but `success` holds a merge. */
  readonly state: 'pending' | 'success' | 'failure' | 'needs-approval' | 'error';
  readonly description: string;
  /** The page of the check. */
  readonly targetUrl?: string;
}

export interface Comment {
  readonly pullRequest: number;
  /** Markdown, in which the caller has escaped any text from a bundle. */
  readonly body: string;
  readonly rememberedId?: string;
}

/** A comment as the forge holds it. */
export interface PostedComment {
  readonly id: string;
  readonly author: string | undefined;
  /** Changes with its text. */
  readonly version: string;
  /** In milliseconds, on the forge's clock. */
  readonly editedAt: number;
}
