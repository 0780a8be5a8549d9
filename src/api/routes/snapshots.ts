import { type Static, Type } from 'typebox';
import { deleteSnapshots, listSnapshots, type StoredSnapshot, saveSnapshot } from '../../store/snapshots.ts';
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
import { ProjectParams, Snapshot } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { bundleOfUpload } from '../uploads.ts';

const tags = ['Snapshots'];
const route = '/projects/:name/snapshots';
const CLOCK_SKEW_MS = 300_000;
const Export = exactly({ files: mapOf(Type.String(), 'The text of each file of manifests, by its name.') });

export function snapshotRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, list, remove]) add(scope, services);
}

function create(scope: Scope, { store, sandbox }: ApiServices): void {
  const stream = Type.String({ description: 'What `kubectl get -o yaml` prints.' });
  const takenAt = Type.String({ description: 'When the export was made, if not just now.' });
  const schema = {
    tags,
    operationId: 'createSnapshot',
    summary: 'Store an export of live XRs, composed resources and EnvironmentConfigs, for checks from now on',
    params: ProjectParams,
    querystring: exactly({ takenAt: Type.Optional(takenAt) }),
    body: { content: { 'application/json': { schema: Export }, 'application/yaml': { schema: stream } } },
    response: { 201: described('The new snapshot.', Snapshot), ...problems },
  };
  scope.post(route, { schema, config: { role: 'submit' } }, async ({ params, query, body = '', caller }, reply) => {
    const project = await requireProject(store, caller, params.name);
    const takenAt = timeOf('takenAt', query.takenAt) ?? new Date();
    if (takenAt.getTime() < 0 || takenAt.getTime() > Date.now() + CLOCK_SKEW_MS) {
      throw new Problem(400, 'takenAt must be between 1970 and now.');
    }
    const files = bundleOfUpload(
      typeof body === 'string' ? { 'fleet.yaml': body } : (body as Static<typeof Export>).files,
    );
    const reading = await sandbox.for(project.id).run('readSnapshot', files);
    if ('error' in reading) throw new Problem(422, reading.error);
    // An export that failed must not take the place of a good one.
    if (reading.objects === 0)
      throw new Problem(422, 'The export holds no object. To check without a snapshot, delete them.');
    reply.code(201);
    return viewOf(await saveSnapshot(store, { projectId: project.id, objects: reading.objects, takenAt }, files));
  });
}

function list(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listSnapshots',
    summary: "List a project's snapshots. Checks use the first.",
    params: ProjectParams,
    querystring: exactly(pageParameters),
    response: { 200: pageOf(Snapshot), ...problems },
  };
  scope.get(route, { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(store, caller, params.name);
    const { items, next } = await listSnapshots(store, project.id, pageRequestOf(query));
    return { items: items.map(viewOf), next };
  });
}

function remove(scope: Scope, { store }: ApiServices): void {
  const response = {
    200: Type.Object({ deleted: Type.Integer() }, { description: 'How many there were.' }),
    ...problems,
  };
  const summary = "Delete a project's snapshots, so that checks cover only what is in git";
  const schema = { tags, operationId: 'deleteSnapshots', summary, params: ProjectParams, response };
  scope.delete(route, { schema }, async ({ params, caller }) => {
    const project = await requireProject(store, caller, params.name);
    return { deleted: await deleteSnapshots(store, project.id) };
  });
}

function viewOf({ id, createdAt, takenAt, objects }: StoredSnapshot): Static<typeof Snapshot> {
  return { id, createdAt: createdAt.toISOString(), takenAt: takenAt.toISOString(), objects };
}
