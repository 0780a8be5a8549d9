import { runCase } from '../../src/check/case/run-case.ts';
import { casesToTrace } from '../../src/check/causes/situations.ts';
import { traceCase } from '../../src/check/causes/trace.ts';
import { joinEvidence } from '../../src/check/evidence.ts';
import { bundleFindings } from '../../src/check/findings/findings.ts';
import { loadedPair, withLiveResources } from '../../src/check/live/resources.ts';
import { planCheck } from '../../src/check/plan.ts';
import { search } from '../../src/check/search/search.ts';
import { isWorthSearching, targetsOf } from '../../src/check/search/targets.ts';
import { runSeparateTests } from '../../src/check/tests/own-runs.ts';
import { conclude } from '../../src/check/verdict/conclude.ts';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { noDownloads } from '../../src/repository/downloads.ts';
import { partReaderOf } from '../../src/tasks/snapshots/open-snapshot.ts';
import { autoReady, bundleOf, composition, templateStep, xr } from './manifests.ts';

/**
 * Checks files in this process. `only` is the report of the first case. `snapshot` has the files of an export, and
 * `clusters` the objects of each named cluster.
 */
export async function checkFiles(
  head,
  base?,
  { settings = {}, remote, update, snapshot, clusters = {}, isSearched = true, notes, download = noDownloads } = {},
) {
  const exports = snapshot
    ? [[snapshot]]
    : Object.entries(clusters).map(([name, objects]) => [{ 'fleet.yaml': objects }, name]);
  const snapshots = await Promise.all(
    exports.map(async (given) => (await import('./snapshots.ts')).snapshotOf(...given)),
  );
  const readParts = partReaderOf(snapshots);
  const plan = await planCheck({
    head: bundleOf(head),
    base: base && bundleOf(base),
    settings: { ...defaultFunctionSettings, ...settings },
    update,
    notes,
    snapshots,
  });
  const outcomes = [];
  const callEndpoint = async (endpoint, request) => remote(request, endpoint);
  for await (const pair of withLiveResources(plan.pairs, readParts))
    outcomes.push(await plan.downloads.complete(download, () => runCase(plan, pair, callEndpoint)));
  const suites = await runSeparateTests(plan, { callEndpoint, download }, readParts);
  const searches = [];
  const host = { callEndpoint, onTrial: async () => {} };
  const ofCases = joinEvidence(outcomes.map(({ evidence }) => evidence));
  for (const target of targetsOf(plan).filter((found) => isSearched && isWorthSearching(found, ofCases)))
    searches.push(await plan.downloads.complete(download, () => search(plan, target, host)));
  const traces = [];
  for (const index of casesToTrace(outcomes)) {
    const pair = await loadedPair(plan.pairs, index, readParts);
    traces.push(await plan.downloads.complete(download, () => traceCase(plan, pair, host)));
  }
  const report = await conclude(
    outcomes,
    (evidence) => bundleFindings(plan, evidence, suites, download),
    searches,
    traces,
  );
  return { ...report, only: report.cases[0], outcomes };
}

/** Checks a change: `edits` replace, add or, when undefined, remove files of the base. */
export const checkEdit = (base, edits, options?) => checkFiles({ ...base, ...edits }, base, options);

export const composing = (...pieces) => composition([templateStep(...pieces), autoReady]);

/** Checks a change from one template to another. Both sides have one XR and the `common` files. */
export const checkTemplates = (before, after, common = {}) =>
  checkEdit(
    { 'xr.yaml': xr(), 'composition.yaml': composing(...[before].flat()), ...common },
    { 'composition.yaml': composing(...[after].flat()) },
  );

/** Such as `delete db!`, where the mark means destructive. */
export const actionsOf = ({ changes }) =>
  changes.map(({ action, resource, destructive }) => `${action} ${resource}${destructive ? '!' : ''}`);
export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
export const reasonsOf = ({ groups }) => groups.filter(({ gate }) => gate !== 'pass').map(({ reason }) => reason);

/** A piece of template that is there only while the observed resource under a key is ready. */
export const onceReady = (key, piece) =>
  `{{- if eq (dig "resources" "${key}" dict $.observed | getResourceCondition "Ready").Status "True" }}\n${piece}\n{{- end }}`;

/** A provider's CRD for Database. */
export function databaseCrd(forProvider, atProvider = {}, more = {}) {
  const spec = {
    type: 'object',
    properties: {
      deletionPolicy: { type: 'string', default: 'Delete' },
      forProvider: { type: 'object', properties: forProvider, ...more },
    },
  };
  const status = { type: 'object', properties: { atProvider: { type: 'object', properties: atProvider } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'databases.db.example.org' },
    spec: {
      group: 'db.example.org',
      names: { kind: 'Database' },
      scope: 'Cluster',
      versions: [
        { name: 'v1', served: true, schema: { openAPIV3Schema: { type: 'object', properties: { spec, status } } } },
      ],
    },
  };
}
