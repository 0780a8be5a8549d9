import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { JobWatcher } from '../jobs/job-watcher.ts';
import type { Services } from '../jobs/services.ts';
import type { SignInSettings } from './people/settings.ts';

/** Where routes are added. Their schemas give the types of their requests and replies. */
export type Scope = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, TypeBoxTypeProvider>;

export interface ApiServices extends Services {
  readonly watcher: JobWatcher;
  /** Only if people can sign in. */
  readonly signIn?: SignInSettings;
}
