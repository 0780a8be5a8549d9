import { Type } from 'typebox';
import type { LimitRate } from '../auth.ts';
import { problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';

/** Also measures the replies of every route. */
export function metricsRoutes(scope: Scope, { metrics }: ApiServices, limitRate: LimitRate): void {
  scope.addHook('onResponse', async ({ method, routeOptions }, reply) => {
    metrics.replied(method, routeOptions.url ?? 'none', reply.statusCode, reply.elapsedTime / 1000);
  });

  const content = { 'text/plain': { schema: Type.String() } };
  const schema = {
    tags: ['Operations'],
    operationId: 'getMetrics',
    summary: 'Metrics for Prometheus',
    security: [],
    response: { 200: { description: "Prometheus' text format.", content }, ...problems },
  };
  scope.get('/metrics', { schema, logLevel: 'warn', onRequest: limitRate }, async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.text()),
  );
}
