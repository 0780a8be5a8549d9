import { EXTERNAL_NAME } from './driver/objects.ts';
import type { Recording, XrRecording } from './recording.ts';

/** Where a check's report differs from what a cluster did. Each line starts with the kind of difference. */
export function disagreements(recording: Recording, report): string[] {
  const real = report.cases.filter(({ generated }) => !generated);
  const refusals = Object.entries(recording.refused ?? {}).filter(([id]) => !recording.refusedInBase?.[id]);
  const stuck = (recording.terminating ?? []).map((id) => [id, 'it stays terminating']);
  const failures = [...refusals, ...stuck, ...Object.entries(recording.failedOperations ?? {})];
  const xrs = Object.entries(recording.xrs ?? {});
  const casesOf = (id) => real.filter((found) => found.id.replace(/[@#~].*/, '') === id);

  // With a manifest refused the head is only half applied, so all that a check can do is to stop the change.
  if (failures.length > 0) {
    // The XRs of a deleted XRD are refused too, but by then they have lost their resources.
    const lost = xrs.filter(([, { outcome }]) => outcome === 'deleted');
    const isStopped = report.verdict === 'failed' || (refusals.length === 0 && report.verdict !== 'passed');
    return [
      ...(isStopped
        ? []
        : failures.map(
            ([id, why]) => `refusal: ${id} does not go through, but the verdict is ${report.verdict}: ${why}`,
          )),
      ...lost.flatMap(([id, xr]) => differences('delete', id, xr.deleted, predicted(casesOf(id), 'delete'))),
    ];
  }

  const falseErrors = report.diagnostics.filter(({ severity, preexisting }) => severity === 'error' && !preexisting);
  const isAllWell = xrs.every(([, xr]) => !isBroken(xr));
  return [
    ...(isAllWell
      ? falseErrors.map(({ message }) => `refusal: the cluster takes all, but the check says: ${message}`)
      : []),
    ...xrs.flatMap(([id, xr]) => {
      const asNew = recording.refusedAsNew?.[id];
      return compareXr(id, asNew ? { ...xr, outcome: 'failed', failures: { '.': asNew } } : xr, casesOf(id), report);
    }),
  ];
}

const isBroken = ({ outcome }: XrRecording) => ['failed', 'restless', 'stalled'].includes(outcome);
const changesOf = (cases) => cases.flatMap(({ changes }) => changes);
const predicted = (cases, action) =>
  changesOf(cases)
    .filter((change) => change.action === action)
    .map(({ resource }) => resource);

function compareXr(id, xr: XrRecording, cases, report) {
  const has = (status) => cases.some((found) => found.status === status);
  const why = Object.values(xr.failures ?? {}).at(-1) ?? '';
  const warns = (pattern) => cases.some(({ diagnostics }) => diagnostics.some(({ code }) => pattern.test(code)));
  // A value that is rewritten on every reconcile loses nothing, so a warning is enough.
  if (xr.outcome === 'restless' || xr.outcome === 'stalled')
    return report.verdict === 'passed' && !warns(/^unstable-(value|order)$/)
      ? [`failure: ${id} is ${xr.outcome}, but the check passes`]
      : [];

  const found = [];
  // A check that says that it cannot tell, and holds the change back, is not wrong about a failure.
  const isForeseen =
    has('failed') || ((has('unchecked') || warns(/^revision-unknown$/)) && report.verdict !== 'passed');
  // In Resources mode a failing patch only warns, so it is enough that the change is held for it.
  const isHeldAsUnsynced = report.groups?.some(
    (group) =>
      group.gate !== 'pass' &&
      group.summary.includes('no longer Synced') &&
      cases.some(({ id }) => group.cases.includes(id)),
  );
  if (xr.outcome === 'failed' && !isForeseen && !isHeldAsUnsynced)
    found.push(`failure: ${id} fails, which is not predicted: ${why}`);
  if (xr.outcome === 'synced' && has('failed')) {
    const error = cases.flatMap(({ diagnostics }) => diagnostics).find(({ severity }) => severity === 'error');
    found.push(`failure: ${id} is Synced, but is predicted to fail: ${error?.message}`);
  }
  found.push(...differences('delete', id, xr.deleted, predicted(cases, 'delete')));
  // Crossplane applies resources in random order, and such an error stops it halfway.
  if (Object.values(xr.failures ?? {}).some((message) => message.includes('resources: cannot apply composed')))
    return found;
  return [...found, ...compareWrites(id, xr, cases), ...compareConnection(id, xr, cases)];
}

function compareWrites(id, xr: XrRecording, cases) {
  const updated = xr.updated ?? {};
  // A provider that is given another external name leaves the old resource behind. The object is only updated.
  const renamed = predicted(cases, 'abandon').filter((key) =>
    updated[key]?.some((path) => path.includes(EXTERNAL_NAME)),
  );
  const others = (keys) => keys.filter((key) => !renamed.includes(key));
  const updates = changesOf(cases).filter(({ action, resource }) => action === 'update' && updated[resource]);
  return [
    ...differences('create', id, xr.created, others(predicted(cases, 'create'))),
    ...differences('abandon', id, xr.abandoned, others(predicted(cases, 'abandon'))),
    ...differences('update', id, others(Object.keys(updated)), predicted(cases, 'update')),
    ...updates.flatMap(({ resource, fields }) => {
      // The API server keeps a Secret's stringData in its data.
      const paths = fields
        .map(({ path }) => path.replace(/^stringData/, 'data'))
        .filter((path) => path !== 'apiVersion');
      return differences('field', `${id} ${resource}`, updated[resource], paths, overlap);
    }),
  ];
}

function compareConnection(id, { connection }: XrRecording, cases) {
  if (cases.every(({ status }) => status === 'added')) return [];
  const shown = JSON.stringify(cases.map(({ diagnostics, inputs, id, file, ...rest }) => rest));
  return (connection?.written ?? [])
    .filter((key) => !shown.includes(key))
    .map((key) => `connection: ${id} ${key} is written, which is not predicted`);
}

/** A check looks inside lists and strings, where a recording names the whole field. */
const overlap = (left, right) => isWithin(left, right) || isWithin(right, left);
const isWithin = (inner, outer) => inner.startsWith(outer) && !/^[\w-]/.test(inner.slice(outer.length));

function differences(
  kind,
  subject,
  happened: readonly string[] = [],
  foretold: readonly string[] = [],
  same = (left, right) => left === right,
) {
  const missingFrom = (list) => (item) => !list.some((other) => same(item, other));
  return [
    ...happened
      .filter(missingFrom(foretold))
      .map((item) => `${kind}: ${subject} ${item} happens, but is not predicted`),
    ...foretold
      .filter(missingFrom(happened))
      .map((item) => `${kind}: ${subject} ${item} is predicted, but does not happen`),
  ];
}
