import { Type } from 'typebox';
import { requireProject } from '../project-views.ts';
import { PullRequest, TimelineEntry, Verdict } from '../schemas/check.ts';
import {
  described,
  exactly,
  Id,
  Match,
  Order,
  pageOf,
  pageParameters,
  pageRequestOf,
  problems,
  textParameter,
} from '../schemas/common.ts';
import { ProjectParams } from '../schemas/project.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { readEntries } from '../timeline/entries.ts';

export function timelineRoutes(scope: Scope, services: ApiServices): void {
  const schema = {
    tags: ['Checks'],
    operationId: 'getTimeline',
    summary: 'List the changes to an XR, a resource or a field',
    params: ProjectParams,
    querystring: exactly({
      name: textParameter("An XR's name, or a resource's key, name or external name."),
      case: textParameter('The id of a case. It is followed through the times when it had more or fewer namesakes.'),
      resource: textParameter("A resource's key."),
      field: textParameter('Such as `spec.forProvider.size`. A page may then be short, and still have a `next`.'),
      branch: textParameter('Without it, proposed changes are listed along with merged ones.'),
      match: Type.Optional(described('How `name`, `field` and `branch` are compared.', Match)),
      check: Type.Optional(described('The id of one check.', Id)),
      pullRequest: Type.Optional(PullRequest),
      verdict: Type.Optional(Verdict),
      order: Type.Optional(Order),
      ...pageParameters,
    }),
    response: { 200: pageOf(TimelineEntry), ...problems },
  };
  scope.get('/projects/:name/timeline', { schema }, async ({ params, query, caller }) => {
    const project = await requireProject(services.store, caller, params.name);
    return readEntries(services, project.id, query, pageRequestOf(query));
  });
}
