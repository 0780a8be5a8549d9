import type { JsonObject } from '../manifests/json.ts';
import type { Api } from './api.ts';
import type {
  Account,
  CommandEvent,
  CommitStatus,
  ForgeEvent,
  IgnoredEvent,
  PipelineEvent,
  StatusSubject,
} from './forge.ts';

export interface Delivery {
  /** The first of these headers that was sent, or the empty string. */
  header(...names: readonly string[]): string;
  readonly body: Buffer;
}

export type Reading = Omit<ForgeEvent, 'deliveryId'> | CommandEvent | PipelineEvent | IgnoredEvent;

export interface NamedStatus extends CommitStatus {
  readonly name: string;
}

/** All that differs between forges. Paths are relative to the root of the API. */
export interface Dialect {
  readonly title: string;
  readonly slugPattern: RegExp;
  /** Where the API is on a host, for an `apiUrl` with no path. */
  readonly apiPath: string;
  readonly apiHeaders: (token: string) => Record<string, string>;

  isAuthentic(delivery: Delivery, secret: string): boolean;
  /** The forge's id of a delivery, or the empty string. */
  deliveryId(delivery: Delivery): string;
  read(delivery: Delivery, payload: JsonObject, slug: string): Reading;

  /** Without it, a commit has one status. */
  placesOfStatus?(
    api: Api,
    slug: string,
    subject: StatusSubject,
    status: CommitStatus,
  ): Promise<Map<string, StatusSubject>>;
  setStatus(api: Api, slug: string, subject: StatusSubject, status: NamedStatus): Promise<void>;
  findWriter(api: Api, slug: string, login: string): Promise<Account | undefined>;
  readonly comments: CommentDialect;
}

export interface CommentDialect {
  readonly maxBytes: number;
  readonly editMethod: 'PATCH' | 'PUT';
  readonly authorField: string;
  readonly listQuery: string;
  listPath(slug: string, pullRequest: number): string;
  itemPath(slug: string, pullRequest: number, id: string): string;
  /** Disarms text that the forge would obey as a command. */
  disarm?(body: string): string;
}
