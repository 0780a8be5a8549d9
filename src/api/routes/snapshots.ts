import { Readable } from 'node:stream';
import { type Static, Type } from 'typebox';
import { SNAPSHOT_FORMAT } from '../../snapshots/layout.ts';
import { MAX_CLUSTERS } from '../../snapshots/limits.ts';
import { ensureRetention } from '../../store/retention.ts';
import {
  clustersOf,
  deleteSnapshots,
  listSnapshots,
  type StoredSnapshot,
  saveSnapshot,
} from '../../store/snapshots.ts';
import type { Caller } from '../auth.ts';
import { YAML_TYPES } from '../bodies.ts';
import { MAX_CHECK_FILES } from '../limits.ts';
import { Problem } from '../problems.ts';
import { requireProject } from '../project-views.ts';
import {
  described,
  exactly,
  mapOf,
  pageOf,
  pageParameters,
  pageRequestOf,
  problems,
  timeOf,
} from '../schemas/common.ts';
import { ClusterName, ProjectParams, Snapshot } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { type ReceivedSnapshot, type Receiver, receiveExport, receivePacked } from '../snapshot-uploads.ts';
import { Digest } from '../uploaded-texts.ts';

const tags = ['Snapshots'];
const route = '/projects/:name/snapshots';
const CLOCK_SKEW_MS = 300_000;
const Export = exactly({ files: mapOf(Type.String(), 'The text of each file of manifests, by its name.') });
const cluster = Type.Optional(ClusterName);
const Origin = exactly({
  cluster,
  takenAt: Type.Optional(Type.String({ description: 'When the export was made, if not just now.' })),
});
const creation = {
  tags,
  params: ProjectParams,
  querystring: Origin,
  response: { 201: described('The new snapshot.', Snapshot), ...problems },
};

export function snapshotRoutes(scope: Scope, services: ApiServices): void {
  // Its body is a stream, so it needs a scope with a parser of its own.
  void scope.register(async (own) => create(own, services));
  for (const add of [createPacked, list, remove]) add(scope, services);
}

function create(scope: Scope, services: ApiServices): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser(['application/json', ...YAML_TYPES], (_request, body, done) => done(null, body));
  const stream = Type.String({ description: 'What `kubectl get -o yaml` or `-o json` prints.' });
  const schema = {
    ...creation,
    operationId: 'createSnapshot',
    summary: 'Store an export of live XRs, composed resources and EnvironmentConfigs, for checks from now on',
    description: 'The body is read as it arrives, so it may be far over the limit on other bodies. It may be gzipped.',
    body: { content: { 'application/json': { schema: Export }, 'application/yaml': { schema: stream } } },
  };
  const compile = scope.validatorCompiler;
  scope.setValidatorCompiler((part) => (part.httpPart === 'body' || !compile ? () => true : compile(part)));
  scope.post(route, { schema, config: { role: 'snapshot' } }, async (request, reply) => {
    const body = request.body instanceof Readable ? request.body : Readable.from([]);
    const snapshot = await accept(services, request, (receiver) => receiveExport(receiver, body));
    return reply.code(201).send(snapshot);
  });
}

function createPacked(scope: Scope, services: ApiServices): void {
  const schema = {
    ...creation,
    operationId: 'createPackedSnapshot',
    summary: 'Store a snapshot that `crosscheck snapshot` has packed and uploaded',
    body: exactly({
      format: Type.Integer({ description: 'That of its files, which only Crosscheck writes.' }),
      listing: Type.Array(Digest, { maxItems: MAX_CHECK_FILES, description: 'The pages of its listing.' }),
    }),
  };
  scope.post(`${route}/packed`, { schema, config: { role: 'snapshot' } }, async (request, reply) => {
    const { format, listing } = request.body;
    const snapshot = await accept(services, request, (receiver) => {
      if (format === SNAPSHOT_FORMAT) return receivePacked(receiver, listing);
      throw new Problem(
        422,
        `The service reads format ${SNAPSHOT_FORMAT}. Use the same version of Crosscheck as it does.`,
      );
    });
    return reply.code(201).send(snapshot);
  });
}

async function accept(
  { store, sandbox, queue }: ApiServices,
  { params, query, caller }: { params: Static<typeof ProjectParams>; query: Static<typeof Origin>; caller: Caller },
  receive: (receiver: Receiver) => Promise<ReceivedSnapshot>,
): Promise<Static<typeof Snapshot>> {
  const { id: projectId } = await requireProject(store, caller, params.name);
  const takenAt = timeOf('takenAt', query.takenAt) ?? new Date();
  if (takenAt.getTime() < 0 || takenAt.getTime() > Date.now() + CLOCK_SKEW_MS)
    throw new Problem(400, 'takenAt must be between 1970 and now.');
  const { cluster: name = '' } = query;
  if (new Set([name, ...(await clustersOf(store, projectId))]).size > MAX_CLUSTERS)
    throw new Problem(
      422,
      `A project can have snapshots of ${MAX_CLUSTERS} clusters. Delete those of one that is gone.`,
    );

  const sender = { projectId, callerId: caller.id, purpose: 'snapshot' } as const;
  const { objects, files } = await receive({ store, sandbox: sandbox.for(projectId), sender });
  queue.offer(await ensureRetention(store, projectId));
  // An export that failed must not take the place of a good one.
  if (objects === 0) throw new Problem(422, 'The export holds no object. To check without a snapshot, delete them.');
  return viewOf(await saveSnapshot(store, { projectId, cluster: name, objects, takenAt, sender: caller.name }, files));
}

function list(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listSnapshots',
    summary: "List a project's snapshots. Checks use the first of each cluster.",
    params: ProjectParams,
    querystring: exactly({ cluster, ...pageParameters }),
    response: { 200: pageOf(Snapshot), ...problems },
  };
  scope.get(route, { schema, config: { role: ['read', 'snapshot'] } }, async ({ params, query, caller }) => {
    const { id: projectId } = await requireProject(store, caller, params.name);
    const { items, next } = await listSnapshots(store, { projectId, cluster: query.cluster }, pageRequestOf(query));
    return { items: items.map(viewOf), next };
  });
}

function remove(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'deleteSnapshots',
    summary: "Delete a project's snapshots, or those of one cluster, so that checks no longer cover their XRs",
    params: ProjectParams,
    querystring: exactly({ cluster }),
    response: { 200: Type.Object({ deleted: Type.Integer() }, { description: 'How many there were.' }), ...problems },
  };
  scope.delete(route, { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    return { deleted: await deleteSnapshots(store, project.id, query.cluster) };
  });
}

function viewOf({ id, cluster: name, createdAt, takenAt, objects, sender }: StoredSnapshot): Static<typeof Snapshot> {
  return { id, cluster: name, createdAt: createdAt.toISOString(), takenAt: takenAt.toISOString(), objects, sender };
}
