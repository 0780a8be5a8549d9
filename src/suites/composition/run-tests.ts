import { composedTypeOf } from '../../engine/composition.ts';
import { withStableConditions } from '../../engine/conditions.ts';
import type { Layout } from '../../engine/crossplane.ts';
import { layoutOf, readGivenXr } from '../../engine/given-xr.ts';
import type { Runtime } from '../../engine/pipeline/runtime.ts';
import { ObjectStore } from '../../engine/reconcile/object-store.ts';
import { reconcile } from '../../engine/reconcile/reconcile.ts';
import { type JsonObject, overlay, sortedKeys } from '../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { type CompositionTest, readSuite } from '../../repository/composition-tests/composition-test.ts';
import { INVALID_TEST } from '../../repository/composition-tests/evaluate.ts';
import { readPythonSuite } from '../../repository/composition-tests/python-suite.ts';
import type { SuiteFolder } from '../../repository/composition-tests/suite-folders.ts';
import { definitionOf, type Revision } from '../../repository/revision.ts';
import { XrInputs } from '../../repository/xr-inputs.ts';
import { secretsIn } from '../../secrets/find.ts';
import { Masker } from '../../secrets/masker.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { type Location, POSITIONS } from '../../support/location.ts';
import type { TestResult } from '../results.ts';
import type { SuiteHost, SuitePlan } from '../suite-host.ts';
import { judge } from './assertions.ts';
import { earlyRender, type Output, RENDER_API, type RenderInput } from './early-render.ts';

type Verdict = Pick<TestResult, 'problems' | 'gap'>;

/** Runs the composition tests of one folder. */
export async function runCompositionTests(
  folder: SuiteFolder,
  revision: Revision,
  plan: SuitePlan,
  host: SuiteHost,
): Promise<TestResult[]> {
  const { downloads } = revision.repository;
  const { tests, error } = await downloads.complete(host.download, () =>
    folder.language === 'Python' && plan.settings.runFunctions
      ? readPythonSuite(folder, revision, host.callEndpoint)
      : readSuite(folder, revision),
  );
  const results: TestResult[] = [];
  if (error) {
    const at = { file: folder.files[0] ?? folder.folder, line: 1, ...(error instanceof InputError && error.location) };
    results.push({ tool: 'composition', name: folder.folder, ...at, ...verdictOfError(error, at, plan.masker) });
  }
  for (const test of tests) {
    const verdict = await downloads.complete(host.download, () =>
      runTest(test, revision, plan, host).catch((thrown: unknown) => verdictOfError(thrown, test.at, plan.masker)),
    );
    results.push({ tool: 'composition', name: plan.masker.text(test.name), ...test.at, ...verdict });
    await host.onTest?.();
  }
  return results;
}

function verdictOfError(error: unknown, at: Location, masker: Masker): Verdict {
  if (error instanceof UnsupportedError) return { problems: [], gap: masker.text(error.message) };
  if (!(error instanceof InputError)) throw error;
  return { problems: [{ ...at, message: masker.text(error.message), positions: error.positions }] };
}

/**
 * A test is written for the render of one release of `up`, which nothing in a project names. Releases differ in names,
 * uids and conditions, so a test passes if it does with any of their renders, and otherwise the closest is reported.
 */
async function runTest(test: CompositionTest, revision: Revision, plan: SuitePlan, host: SuiteHost): Promise<Verdict> {
  const { xr, composition: written, xrd, credentials } = test.subject();
  const composes = composedTypeOf(written.object);
  if (composes.apiVersion !== apiVersionOf(xr.object) || composes.kind !== kindOf(xr.object)) {
    const message = `its Composition is for ${composes.kind} of ${composes.apiVersion}, not for ${kindOf(xr.object)} of ${apiVersionOf(xr.object)}`;
    throw new InputError(INVALID_TEST, message);
  }
  const inputs = new XrInputs(revision, { xr, composition: written, observed: [] });
  const composition = inputs.compositionOf(written);
  const runtime = { settings: plan.settings, callEndpoint: host.callEndpoint, ...inputs.functionsOf(composition) };
  const given = readGivenXr(xr, xrd && definitionOf(xrd), new Set());
  const objectsOf = (manifests: readonly Manifest[]): JsonObject[] => manifests.map(({ object }) => object);
  const input = {
    composite: given.composite,
    composition,
    observed: objectsOf(test.observed),
    required: [
      ...objectsOf(test.extra),
      ...objectsOf(credentials).map((secret) => ({ apiVersion: 'v1', kind: 'Secret', ...secret })),
    ],
    context: test.context,
  };
  const lacksDefaults = (document: JsonObject): boolean =>
    inputs.models.openKinds.some(
      ({ apiVersion, kind }) => apiVersion === apiVersionOf(document) && kind === kindOf(document),
    );
  const verdictOf = (output: Output): Verdict => {
    const seen = [
      ...input.required,
      ...input.observed,
      ...objectsOf(test.assertions),
      ...('documents' in output ? output.documents : []),
    ];
    return verdictOn(output, test, lacksDefaults, new Masker(secretsIn(seen), plan.masker));
  };
  const early = (await earlyRender(input, runtime)).map(verdictOf).reduce(closer);
  if (early.problems.length === 0) return early;
  const output = await currentRender(input, layoutOf(given, composition), runtime);
  return 'documents' in output ? closer(early, verdictOf(output)) : early;
}

function closer(first: Verdict, second: Verdict): Verdict {
  return second.problems.length < first.problems.length ? second : first;
}

function verdictOn(
  output: Output,
  test: CompositionTest,
  lacksDefaults: (document: JsonObject) => boolean,
  masker: Masker,
): Verdict {
  if ('failure' in output) {
    const { kind, code, message, [POSITIONS]: positions } = output.failure;
    const error =
      kind === 'failed'
        ? new InputError(code, `the render fails: ${message}`, undefined, positions)
        : new UnsupportedError(message);
    return verdictOfError(error, test.at, masker);
  }
  const judged = test.assertions.map((assertion) => ({
    at: assertion.source ? { file: assertion.file, line: locate(assertion).line } : test.at,
    ...judge(assertion.object, output.documents, lacksDefaults, masker),
  }));
  const gap = judged.find((judgement) => judgement.gap)?.gap;
  return {
    problems: judged.flatMap(({ at, problem }) => (problem ? [{ ...at, message: `${masker.text(problem)}.` }] : [])),
    ...(gap && { gap: `${masker.text(gap)}.` }),
  };
}

async function currentRender(input: RenderInput, layout: Layout, runtime: Runtime): Promise<Output> {
  const { result, failure } = await reconcile(
    { ...input, layout, store: new ObjectStore(input.required), schemas: [] },
    runtime,
  );
  if (failure) return { failure };
  const { composite = {}, resources = {}, events = [], context = {} } = result ?? {};
  return {
    documents: [
      withStableConditions(overlay(input.composite, composite)),
      ...sortedKeys(resources).map((key) => resources[key] ?? {}),
      ...events.map((event) => ({ apiVersion: RENDER_API, kind: 'Result', ...event })),
      { apiVersion: RENDER_API, kind: 'Context', fields: context },
    ],
  };
}
