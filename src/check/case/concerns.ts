import { isDeepStrictEqual } from 'node:util';
import { findingOf } from '../../diagnostics/identity.ts';
import { canonicalJson, type JsonObject } from '../../manifests/json.ts';
import type { Masker } from '../../secrets/masker.ts';
import { digestOf, documentDigest } from '../digests.ts';
import type { Concern, Predicate, SignedChange } from '../outcome.ts';
import type { CheckDiagnostic } from '../report.ts';
import { describeChanges, predicate } from '../wording.ts';
import { changedInputs } from './changed-inputs.ts';
import { changesBetween } from './changes/changes.ts';
import type { ChangeScope } from './changes/scope.ts';
import type { Obstacle } from './run/attempt.ts';
import type { Prediction, WhatIf } from './run/predict.ts';
import type { Side } from './run/side.ts';

const UNKNOWN_MOVE = predicate(
  'moves from or to a revision that is not among the files',
  'move from or to a revision that is not among the files',
);

const DEPENDS_ON_SECRET = predicate(
  "has a live resource that may depend on a Secret's value",
  "have a live resource that may depend on a Secret's value",
);

const OVERWRITES_NAME = predicate(
  'writes over an external name that a provider recorded',
  'write over an external name that a provider recorded',
);

/** The reasons to hold a change that the `shown` changes do not give. */
export function concernsOf(
  {
    inputsChanged,
    obstacle,
    baseObstacle,
    before,
    unknownMoves = [],
    doubtfulStrays = [],
    overwritesName,
    whatIfs = [],
  }: Prediction,
  sides: readonly Side[],
  scope: ChangeScope,
  shown: readonly SignedChange[],
): Concern[] {
  const unknown = obstacle?.status === 'unchecked' ? obstacle : baseObstacle;
  if (unknown && !inputsChanged) return [];
  if (unknown) {
    const code = unknown.status === 'unchecked' ? unknown.diagnostics[0]?.code : undefined;
    return [{ ...unknownEffect(causeOf(unknown), sides), code, ...excuseFor(obstacle, baseObstacle, sides) }];
  }

  const held = new Set(shown.filter(needsApproval).map(({ signature }) => signature.exact));
  const ofWhatIf = ({ obstacle: met, settlement, circumstance }: WhatIf): Concern[] => {
    if (met) return [whatIfFails(met.status, circumstance, sides)];
    const { resources } = changesBetween(before, settlement, scope);
    const unseen = resources.filter((signed) => needsApproval(signed) && !held.has(signed.signature.exact));
    const [lost, guarded] = [true, false].map((wanted) => unseen.filter(({ change }) => change.destructive === wanted));
    return [...whatIfChanges('existing-xr', circumstance, lost), ...whatIfChanges('protected', circumstance, guarded)];
  };
  return [
    ...(unknownMoves.length > 0 ? [unknownEffect(UNKNOWN_MOVE, sides)] : []),
    ...(doubtfulStrays.length > 0 ? [unknownEffect(DEPENDS_ON_SECRET, sides)] : []),
    ...(overwritesName ? [unknownEffect(OVERWRITES_NAME, sides)] : []),
    ...whatIfs.flatMap(ofWhatIf),
  ];
}

export function needsApproval({ change, signature }: SignedChange): boolean {
  return change.destructive || signature.isProtected;
}

/** Where it is not known what the XR composes, the approval is for the XR as it is written. */
export function removal(
  lost: readonly SignedChange[],
  xr: JsonObject,
  masker: Masker,
  isStillWritten: boolean,
): Concern {
  return {
    reason: 'removed',
    predicate: isStillWritten
      ? predicate('is deleted along with its XRD', 'are deleted along with their XRD')
      : predicate('is removed', 'are removed'),
    digest: lost.length > 0 ? changesDigest(lost) : documentDigest(xr, masker),
    changes: lost.map(({ change }) => change),
  };
}

export function newWarning({ code, message }: CheckDiagnostic): Concern {
  return {
    reason: 'warning',
    predicate: predicate(`has a new warning (${code})`, `have a new warning (${code})`),
    digest: digestOf(message),
    code,
  };
}

/**
 * An XR that is left as it is, and fails in the same way on both sides, has a fault of its own. One that is only
 * unchecked may well work in a cluster, and be the one XR that the change harms.
 */
function excuseFor(
  obstacle: Obstacle | undefined,
  baseObstacle: Obstacle | undefined,
  [base, head]: readonly Side[],
): Pick<Concern, 'unlessCompared'> {
  if (!base || !head || obstacle?.status !== 'failed' || baseObstacle?.status !== 'failed') return {};
  const fixedOf = ({ case: { xr }, inputs }: Side, { diagnostics }: Obstacle): unknown[] => [
    xr.object,
    inputs.revision.config,
    diagnostics.map(findingOf),
  ];
  if (!isDeepStrictEqual(fixedOf(base, baseObstacle), fixedOf(head, obstacle))) return {};
  const unlessCompared = changedInputs(base, head);
  return unlessCompared.length > 0 ? { unlessCompared } : {};
}

function causeOf({ status, diagnostics }: Obstacle): Predicate {
  return predicate(
    status === 'failed' ? 'already failed on the base' : `could not be checked (${diagnostics[0]?.code})`,
  );
}

export function unknownEffect({ one, many }: Predicate, sides: readonly Side[]): Concern {
  return {
    reason: 'unknown-effect',
    predicate: { one: `${one}, so the effect on it is unknown`, many: `${many}, so the effect on them is unknown` },
    digest: inputsDigest(sides),
  };
}

export function whatIfFails(status: Obstacle['status'], circumstance: string, sides: readonly Side[]): Concern {
  const outcome = status === 'failed' ? predicate('fails', 'fail') : predicate('cannot be checked');
  return { reason: 'existing-xr', predicate: endingIn(outcome, circumstance), digest: inputsDigest(sides) };
}

function whatIfChanges(
  reason: Concern['reason'],
  circumstance: string,
  signed: readonly SignedChange[] = [],
): Concern[] {
  if (signed.length === 0) return [];
  const changes = signed.map(({ change }) => change);
  return [
    { reason, predicate: endingIn(describeChanges(changes, []), circumstance), digest: changesDigest(signed), changes },
  ];
}

const endingIn = ({ one, many }: Predicate, end: string): Predicate => predicate(`${one} ${end}`, `${many} ${end}`);

function changesDigest(signed: readonly SignedChange[]): string {
  return digestOf(...signed.map(({ signature }) => signature.exact + (signature.target ?? '')));
}

/** Where the effect is unknown, an approval holds only for the very inputs that it was given for. */
function inputsDigest(sides: readonly Side[]): string {
  const digestOfSide = ({ inputs, context: { plan } }: Side): string =>
    digestOf(
      ...inputs.manifests.map(({ object }) => documentDigest(object, plan.masker)).sort(),
      ...inputs.sourceFiles.map((file) => plan.masker.text(inputs.revision.bundle.get(file) ?? '')).sort(),
      canonicalJson(plan.masker.json(inputs.context)),
    );
  return digestOf(...sides.map(digestOfSide));
}
