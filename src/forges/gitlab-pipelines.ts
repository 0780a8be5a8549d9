/*
 * On GitLab a status is a job in a pipeline, and a merge request heeds one pipeline alone: the newest of its own for its
 * last commit, or else the newest of its branch. A status that names no pipeline joins one of the branch, or makes one.
 */
import { type Json, listAt, stringAt, valueAt } from '../manifests/json.ts';
import type { Api } from './api.ts';
import { isRefusal } from './errors.ts';
import type { CommitStatus, Pipeline, StatusSubject } from './forge.ts';
import { mergeRequestRef } from './gitlab-events.ts';

interface Found extends Pipeline {
  readonly hasEnded: boolean;
}

const ENDED = ['success', 'failed', 'canceled', 'skipped'];
/** The sources of pipelines that have no bearing on their ref. */
const APART = /^(?:webide|ondemand_|security_|container_registry|duo_)/;

/** `project` is the project's path in the API. */
export async function pipelinesForStatus(
  api: Api,
  project: string,
  subject: StatusSubject,
  { state }: CommitStatus,
): Promise<Map<string, StatusSubject>> {
  const asItIs = new Map([[`commit ${subject.commit} on ${subject.branch}`, subject]]);
  let own: Found[];
  let ofBranch: Found | undefined;
  try {
    own = await ofMergeRequests(api, project, subject);
    ofBranch =
      subject.fromFork || !subject.branch
        ? undefined
        : await newest(api, project, { ref: subject.branch, sha: subject.commit });
  } catch (error) {
    // A project that has CI/CD switched off shows no pipelines.
    if (isRefusal(error, 403, 404)) return asItIs;
    throw error;
  }
  // Some releases make a branch's pipeline the merge request's when it gets a status, which would hide failed jobs. So
  // beside a merge request's own, it is told only what may let it end.
  const branchToo = own.length === 0 || (state !== 'pending' && !ofBranch?.hasEnded);
  const pipelines = ofBranch && branchToo ? [ofBranch, ...own] : own;
  // GitLab may be about to start the real pipeline, and holds a merge request that has none.
  if (pipelines.length === 0 && state !== 'pending') return asItIs;
  return new Map(pipelines.map((pipeline) => [`pipeline ${pipeline.id}`, { ...subject, pipeline }]));
}

/** Whose source branch and project are those of the subject. A push's event does not name them. */
async function mergeRequestsOf(api: Api, project: string, { branch, pullRequest }: StatusSubject): Promise<number[]> {
  if (pullRequest !== undefined) return [pullRequest];
  if (branch === undefined) return [];
  const query = new URLSearchParams({ state: 'opened', source_branch: branch });
  return listAt(await api.call('GET', `${project}/merge_requests?${query.toString()}`))
    .filter((request) => valueAt(request, 'source_project_id') === valueAt(request, 'target_project_id'))
    .map((request) => Number(valueAt(request, 'iid')));
}

async function ofMergeRequests(api: Api, project: string, subject: StatusSubject): Promise<Found[]> {
  const { commit } = subject;
  const found: Found[] = [];
  for (const number of await mergeRequestsOf(api, project, subject)) {
    const plain = await newest(api, project, { ref: mergeRequestRef(number), sha: commit });
    const merged = await newest(api, project, { ref: mergeRequestRef(number, 'merge') });
    // The newest merged results may be of another commit, which this status says nothing about.
    const counts =
      merged && merged.id > (plain?.id ?? 0) && (await parentsOf(api, project, merged.commit)).includes(commit);
    const pipeline = counts ? merged : plain;
    if (pipeline) found.push(pipeline);
  }
  return found;
}

async function parentsOf(api: Api, project: string, commit: string): Promise<readonly Json[]> {
  return listAt(await api.find(`${project}/repository/commits/${encodeURIComponent(commit)}`), 'parent_ids');
}

async function newest(api: Api, project: string, filter: { ref: string; sha?: string }): Promise<Found | undefined> {
  const listed = await api.call('GET', `${project}/pipelines?${new URLSearchParams(filter).toString()}`);
  // For a branch, GitLab also lists the pipelines of its merge requests. A status can join no scan's or workspace's.
  const pipeline = listAt(listed).find(
    (one) => stringAt(one, 'ref') === filter.ref && !APART.test(stringAt(one, 'source')),
  );
  if (pipeline === undefined) return undefined;
  return {
    id: Number(valueAt(pipeline, 'id')),
    ref: filter.ref,
    commit: stringAt(pipeline, 'sha'),
    hasEnded: ENDED.includes(stringAt(pipeline, 'status')),
  };
}
