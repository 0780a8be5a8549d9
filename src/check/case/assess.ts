import { gateOfCode } from '../../config/policy.ts';
import { asObserved, withStrays } from '../../engine/settle/as-observed.ts';
import { Masker } from '../../secrets/masker.ts';
import { handoverOf } from '../adoption/handover.ts';
import { protectionLostWithin } from '../adoption/within-xr.ts';
import { chosenComposition } from '../cases.ts';
import { hunksIn, hunksOfDocument, hunksReadBy, readsEditedData } from '../causes/hunks.ts';
import { fieldsNamedBy } from '../causes/named-fields.ts';
import { PLAYED, type Played } from '../causes/played.ts';
import { quotingEvidence } from '../causes/quote.ts';
import type { HunkRange } from '../causes/suspects.ts';
import { coverageOf } from '../coverage/changed.ts';
import { asEvidence } from '../coverage/covered.ts';
import { untracedChanges } from '../coverage/programs/untraced.ts';
import { brokenFilesOf } from '../findings/unreadable-files.ts';
import { DEPENDS_ON_SECRET } from '../live/doubts.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { CasePair } from '../pairing.ts';
import { presentDiagnostics } from '../present-diagnostics.ts';
import type { CaseStatus, CheckDiagnostic } from '../report.ts';
import { effectsOf, FAILS, MOVES } from '../search/effects.ts';
import { runTests } from '../tests/assertions.ts';
import { absentPaths } from './absent-paths.ts';
import { comparedInputs } from './changed-inputs.ts';
import { type CaseChanges, changesBetween, NO_CHANGES } from './changes/changes.ts';
import { namesOf } from './changes/resource-names.ts';
import type { ChangeScope } from './changes/scope.ts';
import { secretsOfRuns } from './changes/secrets.ts';
import { concernsOf, newWarning, removal } from './concerns.ts';
import { driftOf } from './drift.ts';
import { functionBumps, VERSION_CHANGED } from './function-versions.ts';
import { headingOf } from './heading.ts';
import { inactiveKinds } from './inactive-kinds.ts';
import { namedObjectsOf, readEvidence } from './leave-evidence.ts';
import { placedAtDependencies } from './packages/package-diagnostics.ts';
import { MISSING_INPUT } from './run/missing-inputs.ts';
import { type Prediction, predict } from './run/predict.ts';
import type { Side } from './run/side.ts';
import { newlyRestless, newlyUnsynced } from './unsynced.ts';

/** Runs two sides of a case that the head has, and gives what the report needs, masked. */
export async function assess(pair: CasePair, head: Side, base: Side | undefined): Promise<CaseOutcome> {
  const { plan } = head.context;
  const prediction = await predict(head, base);
  const { alone, before, after, obstacle, baseObstacle } = prediction;
  const sides = base ? [base, head] : [head];
  const scope = scopeOf(head, sides);

  const tests =
    alone.settlement && !alone.obstacle ? await runTests(plan, pair.names, alone.settlement, scope.masker) : undefined;
  const { resources, composite } = certainChanges(prediction, scope);
  const changes = resources.map(({ change }) => change);
  const absent = plan.base && after && !obstacle ? absentPaths(plan, after) : [];
  const bumps = base && before && !obstacle ? functionBumps(base, head) : [];
  const onHead = [
    ...bumps.flatMap(({ diagnostic }) => diagnostic ?? []),
    ...prediction.diagnostics,
    ...protectionLostWithin(changes, before, after),
    ...absent,
    ...inactiveKinds(head.inputs, alone.settlement),
    ...(tests?.diagnostics ?? []),
  ];
  const presented = presentDiagnostics(plan, scope.masker, {
    diagnostics: onHead,
    onBase: [
      ...(onHead.length > 0 || obstacle ? await prediction.diagnoseBase() : []),
      ...(base ? inactiveKinds(base.inputs, before ?? alone.settlement) : []),
      ...(baseObstacle?.status === obstacle?.status ? (obstacle?.diagnostics ?? []) : []),
    ],
    unsilenceable: obstacle?.diagnostics ?? [],
  });
  const causes = obstacle?.diagnostics ?? [];
  const diagnostics = placedAtDependencies(presented, head.inputs, { hasBase: base !== undefined, causes });
  const status = statusOf(prediction, diagnostics, base !== undefined, changes.length > 0 || composite !== undefined);
  const preexisting = status === baseObstacle?.status && !diagnostics.some(isNewError);
  const newWarnings = diagnostics.filter((found) => found.severity === 'warning' && !found.preexisting && !obstacle);

  const concerns = [
    ...concernsOf(prediction, sides, scope, resources),
    ...newlyUnsynced(prediction, scope),
    ...newlyRestless(prediction, newWarnings),
    ...bumps.map(({ concern }) => concern),
    ...newWarnings
      .filter(({ code }) => code !== VERSION_CHANGED)
      .filter(({ code }) => ![MISSING_INPUT, DEPENDS_ON_SECRET].includes(code) || gateOfCode(plan.rules.policy, code))
      .map(newWarning),
  ];
  const ofKeys = [...changes, ...concerns.flatMap((concern) => concern.changes ?? [])].filter(
    ({ action, destructive }) => action !== 'update' || destructive,
  );
  const failures = [
    ...diagnostics.filter(isNewError),
    ...(prediction.whatIfs ?? []).flatMap((whatIf) => whatIf.obstacle?.diagnostics ?? []),
  ];
  const effects = [
    // As they are too, since a key may have the XR's values in it by chance.
    ...effectsOf(ofKeys, {}),
    ...effectsOf(ofKeys, (pair.base ?? pair.either).xr.object),
    ...failures.map(({ code }) => FAILS + code),
    ...(prediction.overwritesName ? [FAILS + MOVES] : []),
  ];

  const heading = headingOf(pair, head, after ?? alone.settlement);
  const edits = (): HunkRange[] =>
    base ? hunksReadBy(plan, { base, head }) : hunksOfDocument(plan, 'head', head.case.xr);
  const hunks = prediction.inputsChanged && !prediction.hasBrokenFile ? edits() : [];
  const named = after ?? alone.settlement;
  const namedFields =
    named && (status !== 'unchanged' || concerns.length > 0)
      ? fieldsNamedBy(plan, hunksIn(plan, hunks), named, scope.masker)
      : [];
  const drift = driftOf(prediction, head, base, scope);
  return {
    report: {
      ...heading,
      status,
      changes,
      composite: composite?.change.fields ?? [],
      diagnostics,
      ...(preexisting && { preexisting }),
      ...(drift.length > 0 && { drift }),
    },
    signatures: resources.map(({ signature }) => signature),
    ...(composite && { compositeSignature: composite.signature }),
    concerns,
    ...(effects.length > 0 && { effects }),
    ...(hunks.length > 0 && { hunks, namedFields, readsEditedData: readsEditedData(plan, head) }),
    // A side that the sandbox has stopped must not be run again.
    ...(base && !base.isStopped && !head.isStopped && diagnostics.some(isNewError) && { isBroken: true }),
    ...(base && { [PLAYED]: { head, base, before, scope } satisfies Played }),
    evidence: {
      ...readEvidence({ base, head }),
      ...quotingEvidence(plan, hunks, scope.masker),
      changedCompositions: prediction.inputsChanged ? [chosenComposition(head.case)?.file ?? []].flat() : [],
      compared: base && before && after && !obstacle && !baseObstacle ? comparedInputs(base, head) : [],
      // What a case runs on its way to an old failure shows nothing of the change.
      coverage:
        prediction.inputsChanged && !(preexisting && status === 'failed')
          ? asEvidence(plan, coverageOf(plan, { base, head }), scope.masker)
          : [],
      untraced: prediction.inputsChanged ? untracedChanges(base, head) : [],
      namedObjects: pair.isOfTest ? [] : namedObjectsOf(heading, prediction, plan.masker),
      handovers:
        after && !obstacle && (before || !base) ? handoverOf(heading, changes, [before, after], scope, plan) : [],
    },
    ...(status !== 'unchanged' && { names: namesOf(pair.either.xr.object, changes, [before, after], scope) }),
    updates: tests?.updates ?? [],
  };
}

/** The same for a case that only the base has, or whose XRD the change removes. */
export async function assessRemoval(pair: CasePair, base: Side): Promise<CaseOutcome> {
  const { plan } = base.context;
  const { xr } = pair.either;
  const { settlement, obstacle } = await base.alone(true);
  const scope = scopeOf(base, [base]);
  const outcome = { signatures: [], evidence: readEvidence({ base }), updates: [] };
  const report = { ...headingOf(pair, base, settlement), changes: [], composite: [], diagnostics: [] };

  // An XR whose file no longer parses was not removed on purpose.
  const broken = brokenFilesOf([xr], plan.head);
  if (broken.length > 0) {
    const diagnostics = presentDiagnostics(plan, scope.masker, { diagnostics: [], onBase: [], unsilenceable: broken });
    return { ...outcome, report: { ...report, status: 'failed', diagnostics }, concerns: [] };
  }
  const seeds = base.case.scenario?.seeds;
  // Where the base cannot tell what the XR has, what was observed is all that is known.
  const restored = settlement && seeds && (obstacle ? asObserved : withStrays)(settlement, seeds);
  const last = restored ?? (obstacle ? undefined : settlement);
  const { resources } = last ? changesBetween(last, undefined, scope) : NO_CHANGES;
  const changes = resources.map(({ change }) => change);
  const hunks = pair.head ? hunksReadBy(plan, { base }) : hunksOfDocument(plan, 'base', xr);
  return {
    ...outcome,
    evidence: {
      ...outcome.evidence,
      ...quotingEvidence(plan, hunks, scope.masker),
      handovers: handoverOf(report, changes, [last, undefined], scope, plan),
    },
    names: namesOf(xr.object, changes, [last], scope),
    report: { ...report, status: 'removed', changes },
    hunks,
    concerns: [removal(resources, xr.object, plan.masker, pair.head !== undefined)],
  };
}

function scopeOf({ context: { plan, caseNames, mocks } }: Side, sides: readonly Side[]): ChangeScope {
  let masker: Masker | undefined;
  const secrets = (): string[] =>
    secretsOfRuns(
      sides.flatMap(({ settlements }) => settlements),
      mocks,
    );
  // Most cases have nothing to show, and are spared the search.
  return { caseNames, rules: plan.rules, masker: () => (masker ??= new Masker(secrets(), plan.masker)) };
}

/** A run with an obstacle has no final state to compare. Only the deletions that it made before that are sure to happen. */
function certainChanges({ before, after, obstacle, baseObstacle }: Prediction, scope: ChangeScope): CaseChanges {
  const found = after ? changesBetween(before, after, scope) : NO_CHANGES;
  // Nobody knows what the XR had, so what it composes now need not be new.
  if (baseObstacle && !before)
    return {
      resources: found.resources.map((signed) => ({ ...signed, change: { ...signed.change, mayExist: true } })),
    };
  return obstacle
    ? {
        resources: found.resources.filter(
          ({ change }) => change.destructive && change.action !== 'update' && !change.replacing,
        ),
      }
    : found;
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
  if (!hasBase && !baseObstacle) return 'added';
  if (differs || baseObstacle) return 'changed';
  return diagnostics.some(({ code }) => code === VERSION_CHANGED) ? 'unchecked' : 'unchanged';
}
