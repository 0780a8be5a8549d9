// How GitLab files a status under a pipeline, and which pipeline a merge request heeds. Modelled on the behaviour of its
// Ci::CreateCommitStatusService, Ci::PipelinesFinder and Ci::PipelinesForMergeRequestFinder.

export function gitLabPipelines() {
  /** `{id, sha, ref, source, parents, jobs}`, newest first. `jobs` has the state of each by its name. */
  const pipelines = [];
  /** `{iid, source_branch}` */
  const mergeRequests = [];

  function start({
    sha,
    ref,
    parents = [],
    jobs = {},
    source = ref.startsWith('refs/') ? 'merge_request_event' : 'push',
  }) {
    pipelines.unshift({ id: pipelines.length + 1, sha, ref, source, parents, jobs });
    return pipelines[0];
  }

  const stateOf = ({ jobs }) => ['pending', 'failed'].find((state) => Object.values(jobs).includes(state)) ?? 'success';
  const isOf = (iid, { ref }) => ref.startsWith(`refs/merge-requests/${iid}/`);

  return {
    all: pipelines,
    mergeRequests,
    start,
    /** Gives nothing if `pipeline_id` does not fit the commit and the ref. */
    forStatus(sha, { ref, pipeline_id: id }) {
      const found = pipelines.find(
        (one) => one.sha === sha && one.ref === (ref ?? one.ref) && one.id === (id ?? one.id),
      );
      return found ?? (id === undefined ? start({ sha, ref: ref ?? 'main', source: 'external' }) : undefined);
    },
    /** The state that "Pipelines must succeed" looks at. */
    gateOf(iid, branch, commit) {
      const ofCommit = pipelines.filter(({ sha, parents }) => sha === commit || parents.includes(commit));
      const head = ofCommit.find((one) => isOf(iid, one)) ?? ofCommit.find(({ ref }) => ref === branch);
      return head && stateOf(head);
    },
    answer(path, query) {
      const ofBranch = (branch) => mergeRequests.filter(({ source_branch }) => source_branch === branch);
      if (path === '/merge_requests') return ofBranch(query.get('source_branch'));
      if (path === '/pipelines') {
        return pipelines
          .filter((one) => one.ref === query.get('ref') || ofBranch(query.get('ref')).some(({ iid }) => isOf(iid, one)))
          .filter(({ sha }) => sha === (query.get('sha') ?? sha))
          .map((one) => ({ ...one, status: stateOf(one) }));
      }
      const built = pipelines.find(({ sha }) => path === `/repository/commits/${sha}`);
      return built && { parent_ids: built.parents };
    },
  };
}
