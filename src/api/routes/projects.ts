import { Type } from 'typebox';
import { evictMirrors } from '../../jobs/mirrors.ts';
import { deleteProject } from '../../store/project-deletion.ts';
import { createProject, listProjects, repositoryOf, updateProject } from '../../store/projects.ts';
import { startRetention } from '../../store/retention.ts';
import { projectsOf, requireServiceAdmin } from '../auth.ts';
import { Problem } from '../problems.ts';
import { projectView, requireProject } from '../project-views.ts';
import { settledRepository } from '../repository-settings.ts';
import { described, exactly, pageOf, pageParameters, pageRequestOf, problems } from '../schemas/common.ts';
import { Project, ProjectName, ProjectParams, projectSettings, RepositorySettings } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';

const tags = ['Projects'];

export function projectRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [create, list, get, update, remove]) add(scope, services);
}

function create(scope: Scope, { store, queue }: ApiServices): void {
  const body = exactly({ name: ProjectName, repository: Type.Optional(RepositorySettings), ...projectSettings });
  const response = { 201: described('The new project.', Project), ...problems };
  const schema = { tags, operationId: 'createProject', summary: 'Create a project', body, response };
  scope.post('/projects', { schema }, async ({ body: { name, ...settings }, caller }, reply) => {
    requireServiceAdmin(caller, 'create a project');
    const repository = settings.repository && settledRepository(settings.repository);
    const project = await createProject(store, name, { ...settings, repository });
    if (!project) throw new Problem(409, `There is already a project ${JSON.stringify(name)}.`);
    if (settings.retentionDays) queue.offer(await startRetention(store, project.id));
    reply.code(201).header('location', `/v1/projects/${name}`);
    return projectView(store, project);
  });
}

function list(scope: Scope, { store }: ApiServices): void {
  const querystring = exactly(pageParameters);
  const response = { 200: pageOf(Project), ...problems };
  const schema = {
    tags,
    operationId: 'listProjects',
    summary: 'List the projects that the token sees',
    querystring,
    response,
  };
  scope.get('/projects', { schema }, async ({ query, caller }) => {
    const { items, next } = await listProjects(store, projectsOf(caller), pageRequestOf(query));
    return { items: items.map((project) => projectView(store, project)), next };
  });
}

function get(scope: Scope, { store }: ApiServices): void {
  const response = { 200: described('The project.', Project), ...problems };
  const schema = { tags, operationId: 'getProject', summary: 'Get a project', params: ProjectParams, response };
  scope.get('/projects/:name', { schema }, async ({ params, caller }) =>
    projectView(store, await requireProject(store, caller, params.name)),
  );
}

function update(scope: Scope, services: ApiServices): void {
  const { store, queue } = services;
  const schema = {
    tags,
    operationId: 'updateProject',
    summary: 'Change the settings that are given, and clear those that are null',
    params: ProjectParams,
    body: exactly({ repository: Type.Optional(Type.Union([RepositorySettings, Type.Null()])), ...projectSettings }),
    response: { 200: described('The project.', Project), ...problems },
  };
  scope.patch('/projects/:name', { schema }, async ({ params, body, caller }) => {
    const stored = await requireProject(store, caller, params.name);
    // It names addresses for the service to call, and files for it to read.
    if (body.repository !== undefined) requireServiceAdmin(caller, "change a project's repository");
    const repository = body.repository && settledRepository(body.repository, repositoryOf(store, stored));
    const project = await updateProject(store, stored.id, { ...body, repository });
    if (body.repository !== undefined) await evictMirrors(services);
    if (body.retentionDays) queue.offer(await startRetention(store, stored.id));
    return projectView(store, project);
  });
}

function remove(scope: Scope, services: ApiServices): void {
  const { store, queue } = services;
  const schema = {
    tags,
    operationId: 'deleteProject',
    summary: 'Delete a project with all its history, tokens and snapshots',
    params: ProjectParams,
    querystring: exactly({ confirm: Type.String({ description: "The project's name again." }) }),
    response: {
      202: Type.Object({ name: Type.String() }, { description: 'It is gone, and a worker erases its data.' }),
      ...problems,
    },
  };
  scope.delete('/projects/:name', { schema }, async ({ params, query, caller, log }, reply) => {
    requireServiceAdmin(caller, 'delete a project');
    const { id, name } = await requireProject(store, caller, params.name);
    if (query.confirm !== name) throw new Problem(400, "Nothing is deleted unless confirm is the project's name.");
    queue.offer(await deleteProject(store, id));
    log.info({ project: name, by: caller.name }, 'Deleted a project');
    await evictMirrors(services);
    reply.code(202);
    return { name };
  });
}
