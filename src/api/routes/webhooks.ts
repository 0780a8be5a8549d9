import type { FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { connectForge } from '../../forges/connect.ts';
import type { CommandEvent, PipelineEvent } from '../../forges/forge.ts';
import { forgeChecksOfCommit, newestCheckOfPullRequest, submitCheck } from '../../store/checks/checks.ts';
import { type DeliveryRequest, submitDelivery } from '../../store/deliveries.ts';
import { findProject, repositoryOf } from '../../store/projects.ts';
import type { Store } from '../../store/store.ts';
import { Problem } from '../problems.ts';
import { Id, problems } from '../schemas/common.ts';
import { ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { requireFreshKey } from '../started-jobs.ts';

/** Needs a scope of its own: the forge proves itself with a signature, of the body exactly as it was sent. */
export function webhookRoutes(scope: Scope, { store, queue }: ApiServices): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: FastifyRequest, body: Buffer) => body);

  const schema = {
    tags: ['Projects'],
    operationId: 'receiveWebhook',
    summary: "Receive a signed event from the project's forge",
    security: [],
    params: ProjectParams,
    response: {
      200: Type.Object({ ignored: Type.String(), id: Type.Optional(Id) }, { description: 'Why no check is started.' }),
      202: Type.Object(
        { id: Id },
        { description: 'The check, or the delivery that a comment or a pipeline needs, is stored and will run.' },
      ),
      ...problems,
    },
  };
  scope.post('/projects/:name/webhook', { schema }, async ({ params, headers, body }, reply) => {
    const project = await findProject(store, params.name);
    const repository = project && repositoryOf(store, project);
    if (!project || !repository) throw new Problem(404, `No project ${JSON.stringify(params.name)} has a repository.`);
    const event = connectForge(repository).receive(headers, Buffer.isBuffer(body) ? body : Buffer.alloc(0));
    if (event.kind === 'ignored') return { ignored: event.reason };
    if (event.kind === 'command' || event.kind === 'pipeline') {
      const request = await deliveryFor(store, project.id, event);
      if (request === undefined) return { ignored: "The pipeline's commit has no check." };
      const delivery = await submitDelivery(store, request);
      if (delivery === undefined) return { ignored: `An event about ${request.about} was received before.` };
      queue.offer([delivery]);
      reply.code(202);
      return { id: delivery.id };
    }

    const { kind: trigger, commit, branch, pullRequest, fromFork } = event;
    const onDefaultBranch = trigger === 'push' && event.baseBranch === undefined;
    const check = {
      projectId: project.id,
      trigger,
      commit,
      // Known before the fetch, so that a commit behind it can tell at once what else is ahead.
      baseCommit: trigger === 'merge-queue' ? event.previousCommit : undefined,
      branch,
      onDefaultBranch,
      pullRequest,
      fromFork,
      authors: [...(event.authors ?? [])],
      source: event,
    };
    const { id, isNew, jobs } = requireFreshKey(
      await submitCheck(store, check, `delivery ${project.id} ${event.deliveryId}`),
    );
    if (!isNew) return { ignored: 'This delivery was received before.', id };
    queue.offer(jobs);
    reply.code(202).header('location', `/v1/checks/${id}`);
    return { id };
  });
}

/** A comment is answered once, whether it is sent again or edited. A pipeline needs the status once. */
async function deliveryFor(
  store: Store,
  projectId: string,
  event: CommandEvent | PipelineEvent,
): Promise<DeliveryRequest | undefined> {
  const { pullRequest } = event;
  const ofPullRequest =
    pullRequest === undefined ? null : await newestCheckOfPullRequest(store, { projectId, pullRequest });
  if (event.kind === 'command')
    return { projectId, about: `comment ${event.commentId}`, checkId: ofPullRequest?.id, command: event };
  const check = (await forgeChecksOfCommit(store, { projectId, commit: event.commit }))[0] ?? ofPullRequest;
  return check ? { projectId, about: `pipeline ${event.pipelineId}`, checkId: check.id } : undefined;
}
