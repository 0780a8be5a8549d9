import type { FastifyRequest } from 'fastify';
import { isLoopback } from '../../fetch/http.ts';
import { MirrorError } from '../../fetch/mirror/command.ts';
import { reachRepository } from '../../fetch/mirror/reach.ts';
import { connectForge } from '../../forges/connect.ts';
import type { ConnectionFinding, SetUp } from '../../forges/set-up/set-up.ts';
import { tokenForGit } from '../../jobs/mirrors.ts';
import { type ProjectRepository, repositoryOf } from '../../store/projects.ts';
import { requireServiceAdmin } from '../auth.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import { described, problems } from '../schemas/common.ts';
import { ConnectionTest, ServiceAddress, WebhookRegistration } from '../schemas/connection.ts';
import { ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

interface Connection {
  readonly repository: ProjectRepository;
  readonly setUp: SetUp;
  readonly webhookUrl: string;
}

const common = { tags: ['Projects'], params: ProjectParams, body: ServiceAddress };

export function connectionRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [test, register]) add(scope, services);
}

function test(scope: Scope, services: ApiServices): void {
  const schema = {
    ...common,
    operationId: 'testConnection',
    summary: "Test the connection to a project's repository, without changing anything there",
    response: { 200: described('What works, and what does not.', ConnectionTest), ...problems },
  };
  scope.post('/projects/:name/connection-tests', { schema }, async (request) => {
    const { repository, setUp, webhookUrl } = await connectionOf(
      services,
      request,
      request.params.name,
      request.body.serviceUrl,
    );
    const findings = await Promise.all([testClone(repository), setUp.test(webhookUrl)]);
    return { findings: findings.flat() };
  });
}

function register(scope: Scope, services: ApiServices): void {
  const schema = {
    ...common,
    operationId: 'registerWebhook',
    summary: "Register the project's webhook on its forge, or get what to enter there by hand",
    response: { 200: described('The webhook.', WebhookRegistration), ...problems },
  };
  scope.post('/projects/:name/webhook-registrations', { schema }, async (request, reply) => {
    // Whoever has the secret can make up the forge's events.
    requireServiceAdmin(request.caller, 'register a webhook');
    const connection = await connectionOf(services, request, request.params.name, request.body.serviceUrl);
    const { repository, setUp, webhookUrl } = connection;
    const problem = whyUnreachable(connection) ?? (await setUp.registerWebhook(webhookUrl));
    const secret = problem !== undefined && repository.isSecretGenerated ? repository.webhookSecret : undefined;
    reply.header('cache-control', 'no-store');
    return { url: webhookUrl, events: [...setUp.eventLabels], problem, secret };
  });
}

async function connectionOf(
  { store, publicUrl }: ApiServices,
  { caller, protocol, host }: FastifyRequest,
  name: string,
  serviceUrl = `${protocol}://${host}`,
): Promise<Connection> {
  const repository = repositoryOf(store, await requireProject(store, caller, name));
  if (!repository) throw new Problem(409, 'The project has no repository. Connect one first.');
  if (!URL.canParse(serviceUrl)) throw new Problem(400, 'serviceUrl is not an address.');
  const { setUp } = connectForge(repository, { name: repository.statusName });
  return {
    repository,
    setUp,
    webhookUrl: `${publicUrl ?? serviceUrl.replace(/\/+$/, '')}/v1/projects/${name}/webhook`,
  };
}

async function testClone(repository: ProjectRepository): Promise<ConnectionFinding> {
  const { cloneUrl } = repository;
  try {
    await reachRepository(cloneUrl, await tokenForGit(repository));
    return { subject: 'clone', state: 'ok', detail: `Git can fetch from ${cloneUrl}.` };
  } catch (error) {
    if (error instanceof MirrorError) return { subject: 'clone', state: 'failed', detail: error.message };
    throw error;
  }
}

function whyUnreachable({ repository, webhookUrl }: Connection): string | undefined {
  if (!isLoopback(new URL(webhookUrl)) || isLoopback(new URL(repository.apiUrl))) return undefined;
  return 'The forge cannot reach an address of this machine. Set CROSSCHECK_PUBLIC_URL to one that it can.';
}
