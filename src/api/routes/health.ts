import { Type } from 'typebox';
import { whyUnready } from '../../jobs/readiness.ts';
import { Problem } from '../problems.ts';
import { oneOf, problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';

const response = { 200: Type.Object({ status: oneOf('ok') }, { description: 'It is.' }), ...problems };
const common = { tags: ['Operations'], security: [], response };
const querystring = Type.Object({ exclude: Type.Optional(oneOf('queue')) });
const ok = { status: 'ok' } as const;

export function healthRoutes(scope: Scope, services: ApiServices): void {
  const health = { ...common, operationId: 'getHealth', summary: 'Whether the process is alive' };
  scope.get('/healthz', { schema: health, logLevel: 'warn' }, async () => ok);

  const readiness = { ...common, operationId: 'getReadiness', summary: 'Whether the database and queue are reachable' };
  scope.get('/readyz', { schema: { ...readiness, querystring }, logLevel: 'warn' }, async ({ query }) => {
    const problem = await whyUnready(services, query.exclude);
    if (problem !== undefined) throw new Problem(503, problem);
    return ok;
  });
}
