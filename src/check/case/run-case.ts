import { diagnosticOfFailure, failureOf } from '../../diagnostics/failure.ts';
import { composedIn } from '../../diagnostics/resources.ts';
import type { ResourceChange } from '../../diff/change.ts';
import type { EndpointCaller } from '../../engine/function-settings.ts';
import { Recall } from '../../engine/settle/recall.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { groupKindOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { Masker } from '../../secrets/masker.ts';
import { chosenComposition } from '../cases.ts';
import { markObjects } from '../findings/shared-objects.ts';
import { markCoverage } from '../findings/unexercised.ts';
import { readsOf } from '../findings/unread.ts';
import type { CaseOutcome, Concern } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';
import { presentDiagnostics } from '../present-diagnostics.ts';
import type { CaseReport, CaseStatus, CheckDiagnostic } from '../report.ts';
import { absentPaths } from './absent-paths.ts';
import { runTests } from './assertions.ts';
import type { Obstacle } from './attempt.ts';
import { type CaseChanges, type ChangeScope, changesBetween, signer } from './changes.ts';
import { newWarning, removal, uneditedXrFails, uneditedXrLoses, unknownEffect } from './concerns.ts';
import { type Prediction, predict } from './predict.ts';
import { namesOf } from './resource-names.ts';
import { secretsOfRuns } from './secrets.ts';
import { Side } from './side.ts';

const NO_CHANGES: CaseChanges = { changes: [], composite: [] };

/** For sides that cannot be run, because they would pass a limit of the sandbox. */
export interface KnownObstacles {
  readonly base?: Obstacle | undefined;
  readonly head?: Obstacle | undefined;
}

export function runCase(
  plan: Plan,
  pair: CasePair,
  callEndpoint: EndpointCaller,
  known: KnownObstacles = {},
): Promise<CaseOutcome> {
  const context = { plan, id: pair.id, callEndpoint, recall: new Recall() };
  const base = plan.base && pair.base && new Side(context, plan.base, pair.base, known.base);
  if (base && !pair.head) return runRemoved(plan, pair, base);
  return runPresent(plan, pair, new Side(context, plan.head, pair.either, known.head), base);
}

async function runPresent(plan: Plan, pair: CasePair, head: Side, base: Side | undefined): Promise<CaseOutcome> {
  const prediction = await predict(head, base);
  const { alone, before, after, obstacle, baseObstacle } = prediction;
  const sides = base ? [base, head] : [head];
  const scope = scopeOf(plan, pair, sides);

  const tests =
    alone.settlement && !alone.obstacle ? await runTests(plan, pair.id, alone.settlement, scope.masker) : undefined;
  const found = after ? changesBetween(before, after, scope) : NO_CHANGES;
  // Short of settling, only what was destroyed on the way is certain.
  const { changes, composite } = obstacle
    ? { changes: found.changes.filter(({ destructive }) => destructive), composite: [] }
    : found;
  const isChange = plan.base !== undefined && prediction.inputsChanged;
  const absent = plan.base && after && !obstacle ? absentPaths(plan, after) : [];
  const diagnostics = presentDiagnostics(plan, scope.masker, {
    diagnostics: [...prediction.diagnostics, ...absent, ...(tests?.diagnostics ?? [])],
    onBase: [
      ...prediction.baseDiagnostics,
      ...(baseObstacle?.status === obstacle?.status ? (obstacle?.diagnostics ?? []) : []),
    ],
    unsilenceable: obstacle?.diagnostics ?? [],
  });
  const status = statusOf(prediction, diagnostics, base !== undefined, changes.length + composite.length > 0);
  const preexisting = status === baseObstacle?.status && !diagnostics.some(isNewError);

  const sign = signer(scope, (after ?? alone.settlement)?.live.object ?? pair.either.xr.object);
  const onXr = {
    resource: '',
    apiVersion: '',
    kind: kindOf(pair.either.xr.object),
    action: 'update',
    destructive: false,
  } as const;
  const shown = heading(pair, head, after ?? alone.settlement);
  return {
    report: {
      ...shown,
      status,
      changes,
      composite,
      diagnostics,
      ...(preexisting && { preexisting }),
    },
    signatures: changes.map(sign),
    ...(composite.length > 0 && { compositeSignature: sign({ ...onXr, fields: composite }) }),
    concerns: [
      ...concernsOf(plan, prediction, sides, scope, changes),
      ...diagnostics
        .filter((diagnostic) => diagnostic.severity === 'warning' && !diagnostic.preexisting && !obstacle)
        .map(newWarning),
    ],
    reads: [
      ...sides.flatMap(({ inputs }) => readsOf(inputs)),
      ...(isChange ? markCoverage(plan, head.settlements) : []),
      ...markObjects(shown, prediction),
    ],
    ...(status !== 'unchanged' && { names: namesOf(pair.either.xr.object, changes, [before, after], scope) }),
    updates: tests?.updates ?? [],
  };
}

async function runRemoved(plan: Plan, pair: CasePair, base: Side): Promise<CaseOutcome> {
  const { settlement, obstacle } = await base.alone();
  const scope = scopeOf(plan, pair, [base]);
  const outcome = { signatures: [], reads: readsOf(base.inputs), updates: [] };
  const report = { ...heading(pair, base, settlement), ...NO_CHANGES, diagnostics: [] };

  // An XR whose file no longer parses was not removed on purpose.
  const unreadable = plan.head.documents.unreadable.get(pair.either.xr.file);
  if (unreadable) {
    const diagnostics = presentDiagnostics(plan, scope.masker, {
      diagnostics: [],
      onBase: [],
      unsilenceable: [diagnosticOfFailure(failureOf(unreadable))],
    });
    return { ...outcome, report: { ...report, status: 'failed', diagnostics }, concerns: [] };
  }
  const { changes } = obstacle ? NO_CHANGES : changesBetween(settlement, undefined, scope);
  const names = namesOf(pair.either.xr.object, changes, [settlement], scope);
  return { ...outcome, names, report: { ...report, status: 'removed', changes }, concerns: [removal(changes)] };
}

function scopeOf(plan: Plan, { id }: CasePair, sides: readonly Side[]): ChangeScope {
  let masker: Masker | undefined;
  const secrets = (): string[] =>
    secretsOfRuns(
      sides.flatMap(({ settlements }) => settlements),
      plan.head.config.mocks,
    );
  // Most cases have nothing to show, and are spared the search.
  return { id, rules: plan.rules, masker: () => (masker ??= new Masker(secrets(), plan.masker)) };
}

const isNewError = ({ severity, preexisting }: CheckDiagnostic): boolean => severity === 'error' && !preexisting;

function statusOf(
  { obstacle, baseObstacle }: Prediction,
  diagnostics: readonly CheckDiagnostic[],
  hasBase: boolean,
  differs: boolean,
): CaseStatus {
  if (diagnostics.some(isNewError)) return 'failed';
  if (obstacle) return obstacle.status;
  if (!hasBase) return 'added';
  return differs || baseObstacle ? 'changed' : 'unchanged';
}

function concernsOf(
  plan: Plan,
  prediction: Prediction,
  sides: readonly Side[],
  scope: ChangeScope,
  shown: readonly ResourceChange[],
): Concern[] {
  const { inputsChanged, obstacle, baseObstacle, before, uneditedXr } = prediction;
  const inputs = sides.map((side) => side.inputs);
  const unknown = obstacle?.status === 'unchecked' ? obstacle : baseObstacle;
  if (unknown) return inputsChanged ? [unknownEffect(unknown, inputs, plan.masker)] : [];
  if (uneditedXr === undefined) return [];
  if (uneditedXr.obstacle) return [uneditedXrFails(uneditedXr.obstacle, inputs, plan.masker)];

  const lostAnyway = new Set(shown.filter(({ destructive }) => destructive).map(({ resource }) => resource));
  const { changes } = changesBetween(before, uneditedXr.settlement, scope);
  const lost = changes.filter(({ destructive, resource }) => destructive && !lostAnyway.has(resource));
  return lost.length > 0 ? [uneditedXrLoses(lost)] : [];
}

export type Heading = Pick<CaseReport, 'id' | 'file' | 'line' | 'composition' | 'inputs' | 'withoutSchema'>;

function heading(pair: CasePair, { inputs }: Side, settlement: Settlement | undefined): Heading {
  const resources = settlement ? composedIn(settlement.live).map(({ resource }) => resource) : [];
  return {
    ...bareHeading(pair),
    inputs: [...new Set([...inputs.manifests.map(({ file }) => file), ...inputs.sourceFiles])].sort(),
    withoutSchema: [
      ...new Set(resources.filter(({ schema }) => !schema).map(({ desired }) => groupKindOf(desired))),
    ].sort(),
  };
}

export function bareHeading({ id, either }: CasePair): Heading {
  const { file, line } = locate(either.xr);
  const composition = chosenComposition(either);
  return {
    id,
    file,
    line,
    ...(composition && { composition: nameOf(composition.object) }),
    inputs: [],
    withoutSchema: [],
  };
}
