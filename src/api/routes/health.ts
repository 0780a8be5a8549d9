import { Type } from 'typebox';
import { Problem } from '../problems.ts';
import { oneOf, problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';

const response = { 200: Type.Object({ status: oneOf('ok') }, { description: 'It is.' }), ...problems };
const common = { tags: ['Operations'], security: [], response };
const ok = { status: 'ok' } as const;

export function healthRoutes(scope: Scope, { store, queue }: ApiServices): void {
  const health = { ...common, operationId: 'getHealth', summary: 'Whether the process is alive' };
  scope.get('/healthz', { schema: health, logLevel: 'warn' }, async () => ok);

  const readiness = { ...common, operationId: 'getReadiness', summary: 'Whether the database and queue are reachable' };
  scope.get('/readyz', { schema: readiness, logLevel: 'warn' }, async () => {
    if (!(await store.isReachable())) throw new Problem(503, 'The database is unreachable.');
    if (!(await queue.isWorking())) throw new Problem(503, 'The queue on Redis does not work. The log says why.');
    return ok;
  });
}
