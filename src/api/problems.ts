import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { WebhookError } from '../forges/errors.ts';
import type { Services } from '../jobs/services.ts';
import { TaskError } from '../sandbox/errors.ts';
import { DISK_FULL, isDiskFull } from '../store/database/disk-space.ts';
import { isConnectionLost } from '../store/errors.ts';
import { BacklogFullError } from '../store/queue/backlog.ts';
import { MAX_BODY_MEGABYTES } from './limits.ts';

export const PROBLEM_TYPE = 'application/problem+json';

const PASSING_STATUSES = [429, 503, 507];

/** An error for the client. Its message is sent, so it must not quote the body. */
export class Problem extends Error {
  override readonly name: string = 'Problem';
  readonly status: number;
  /** In seconds. */
  readonly retryAfter: number | undefined;

  constructor(status: number, detail: string, retryAfter = PASSING_STATUSES.includes(status) ? 5 : undefined) {
    super(detail);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const CLEARER_DETAILS: Readonly<Record<number, string>> = {
  413: `The body is over the limit of ${MAX_BODY_MEGABYTES} MB.`,
  415: 'Set Content-Type to application/json, or to application/yaml for a stream of manifests.',
};

/** Writes an RFC 9457 problem document. */
export function sendProblem(reply: FastifyReply, { status, message, retryAfter }: Problem): FastifyReply {
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  const document = { type: 'about:blank', title: STATUS_CODES[status], status, detail: message };
  return reply.code(status).type(PROBLEM_TYPE).send(JSON.stringify(document));
}

export async function problemOf(error: FastifyError, request: FastifyRequest, { store }: Services): Promise<Problem> {
  if (error instanceof Problem) return error;
  if (error instanceof TaskError && error.code !== 'internal-error') return new Problem(422, error.message);
  if (error instanceof WebhookError) return new Problem(error.code === 'unverified' ? 401 : 400, error.message);
  if (error instanceof BacklogFullError) return new Problem(429, error.message);
  const status = error.statusCode ?? 500;
  if (status < 500) return new Problem(status, CLEARER_DETAILS[status] ?? error.message);

  request.log.error({ err: error }, 'Request failed');
  if (isDiskFull(error)) return new Problem(507, DISK_FULL);
  return !isConnectionLost(error) && (await store.isReachable())
    ? new Problem(500, `Crosscheck itself failed. Its log has the cause under request ${request.id}.`)
    : new Problem(503, 'The database is unreachable. Try again shortly.');
}
