import { randomUUID } from 'node:crypto';
import cookies from '@fastify/cookie';
import Fastify, { type FastifyBaseLogger, type FastifyError, type FastifyInstance } from 'fastify';
import { JobWatcher } from '../jobs/job-watcher.ts';
import type { Services } from '../jobs/services.ts';
import { DISK_FULL, hasRoomToAccept } from '../store/database/disk-space.ts';
import { type Authenticate, requireCaller } from './auth.ts';
import { addBodyParsers } from './bodies.ts';
import { addDocumentation } from './documentation.ts';
import { DEFAULT_RATE_LIMIT, MAX_BODY_MEGABYTES } from './limits.ts';
import { pageRoutes, sendMissingPage, wantsPage } from './pages.ts';
import { Sessions } from './people/sessions.ts';
import type { SignInSettings } from './people/settings.ts';
import { Problem, problemOf, sendProblem } from './problems.ts';
import { rateLimiter } from './rate-limit.ts';
import { approvalRoutes } from './routes/approvals.ts';
import { checkReportRoutes } from './routes/check-reports.ts';
import { checkRoutes } from './routes/checks.ts';
import { comparisonRoutes } from './routes/comparisons.ts';
import { connectionRoutes } from './routes/connections.ts';
import { explanationRoutes } from './routes/explanations.ts';
import { healthRoutes } from './routes/health.ts';
import { memberRoutes } from './routes/members.ts';
import { metricsRoutes } from './routes/metrics.ts';
import { projectRoutes } from './routes/projects.ts';
import { renderRoutes } from './routes/renders.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { snapshotRoutes } from './routes/snapshots.ts';
import { timelineRoutes } from './routes/timeline.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { uploadRoutes } from './routes/uploads.ts';
import { webhookRoutes } from './routes/webhooks.ts';
import { withdrawalRoutes } from './routes/withdrawals.ts';
import { namedSchemas } from './schemas/common.ts';
import type { ApiServices } from './scope.ts';
import { describeViolations, validatorCompiler } from './validation.ts';

const projectScopedRoutes = [
  projectRoutes,
  connectionRoutes,
  tokenRoutes,
  memberRoutes,
  uploadRoutes,
  snapshotRoutes,
  checkRoutes,
  checkReportRoutes,
  approvalRoutes,
  withdrawalRoutes,
  timelineRoutes,
];

export async function buildApp(
  services: Services,
  authenticate: Authenticate,
  requestsPerMinute = DEFAULT_RATE_LIMIT,
  signIn?: SignInSettings,
): Promise<FastifyInstance> {
  const loggerInstance: FastifyBaseLogger = services.log;
  const app = Fastify({
    loggerInstance,
    genReqId: () => randomUUID(),
    bodyLimit: MAX_BODY_MEGABYTES * 2 ** 20,
    routerOptions: { maxParamLength: 4096 },
    requestTimeout: 300_000,
    schemaErrorFormatter: describeViolations,
    frameworkErrors: (error, request, reply) =>
      void (wantsPage(request)
        ? sendMissingPage(reply)
        : sendProblem(reply, new Problem(error.statusCode ?? 400, error.message))),
  });
  const apiServices: ApiServices = { ...services, signIn, watcher: new JobWatcher(services.store, services.queue) };
  closePromptly(app, apiServices.watcher);

  for (const schema of namedSchemas()) app.addSchema(schema);
  app.setValidatorCompiler(validatorCompiler(namedSchemas()));
  // Replies are mostly users' objects, which a serializer made from the schema handles no faster and less exactly.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.setErrorHandler(async (error: FastifyError, request, reply) =>
    sendProblem(reply, await problemOf(error, request, services)),
  );
  app.setNotFoundHandler((request, reply) =>
    wantsPage(request)
      ? sendMissingPage(reply)
      : sendProblem(reply, new Problem(404, 'There is no such route. /docs lists them.')),
  );
  addBodyParsers(app);
  const limitRate = await rateLimiter(app, requestsPerMinute);
  // Other methods only read, or help to make room.
  app.addHook('preParsing', async ({ method }) => {
    if (method === 'POST' && !hasRoomToAccept(services.store)) throw new Problem(507, DISK_FULL);
  });

  await addDocumentation(app);
  healthRoutes(app, apiServices);
  metricsRoutes(app, apiServices, limitRate);
  await app.register(pageRoutes);
  const sessions = signIn && new Sessions(services.store, signIn);
  if (sessions) await app.register(cookies);
  await app.register(async (scope) => signInRoutes(scope.addHook('onRequest', limitRate), apiServices, sessions));
  await app.register(
    async (scope) => {
      requireCaller(scope, { byToken: authenticate, bySession: sessions?.identify.bind(sessions) }, limitRate);
      renderRoutes(scope, apiServices);
      explanationRoutes(scope, apiServices);
      comparisonRoutes(scope, apiServices);
      for (const add of projectScopedRoutes) add(scope, apiServices);
    },
    { prefix: '/v1' },
  );
  await app.register(async (scope) => webhookRoutes(scope.addHook('onRequest', limitRate), apiServices), {
    prefix: '/v1',
  });
  return app;
}

function closePromptly(app: FastifyInstance, watcher: JobWatcher): void {
  app.addHook('preClose', async () => watcher.close());
  // Closing drops only the connections that are idle at that moment. The others would be kept alive for a minute.
  app.addHook('onResponse', async () => {
    if (!app.server.listening) app.server.closeIdleConnections();
  });
}
