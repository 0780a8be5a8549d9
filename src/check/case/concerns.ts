import { canonicalJson, type JsonObject } from '../../manifests/json.ts';
import type { Masker } from '../../secrets/masker.ts';
import { digestOf, documentDigest } from '../digests.ts';
import type { Concern, SignedChange } from '../outcome.ts';
import type { CheckDiagnostic } from '../report.ts';
import { describeChanges, predicate } from '../wording.ts';
import type { Obstacle } from './attempt.ts';
import { type ChangeScope, changesBetween } from './changes.ts';
import type { Prediction } from './predict.ts';
import type { Side } from './side.ts';

const UNEDITED = 'without the edit to the XR itself, as a live XR is';

/** The reasons to hold a change that the `shown` changes do not give. */
export function concernsOf(
  { inputsChanged, obstacle, baseObstacle, before, uneditedXr }: Prediction,
  sides: readonly Side[],
  scope: ChangeScope,
  shown: readonly SignedChange[],
): Concern[] {
  const unknown = obstacle?.status === 'unchecked' ? obstacle : baseObstacle;
  if (unknown) return inputsChanged ? [unknownEffect(unknown, sides)] : [];
  if (uneditedXr === undefined) return [];
  if (uneditedXr.obstacle) return [uneditedXrFails(uneditedXr.obstacle, sides)];

  const held = new Set(shown.filter(needsApproval).map(({ signature }) => signature.exact));
  const { resources } = changesBetween(before, uneditedXr.settlement, scope);
  const unseen = resources.filter((signed) => needsApproval(signed) && !held.has(signed.signature.exact));
  const [lost, guarded] = [true, false].map((wanted) => unseen.filter(({ change }) => change.destructive === wanted));
  return [...uneditedXrChanges('existing-xr', lost), ...uneditedXrChanges('protected', guarded)];
}

export function needsApproval({ change, signature }: SignedChange): boolean {
  return change.destructive || signature.isProtected;
}

/** Where it is not known what the XR composes, the approval is for the XR as it is written. */
export function removal(lost: readonly SignedChange[], xr: JsonObject, masker: Masker): Concern {
  return {
    reason: 'removed',
    predicate: predicate('is removed', 'are removed'),
    digest: lost.length > 0 ? changesDigest(lost) : documentDigest(xr, masker),
    changes: lost.map(({ change }) => change),
  };
}

export function newWarning({ code, message }: CheckDiagnostic): Concern {
  return {
    reason: 'warning',
    predicate: predicate(`has a new warning (${code})`, `have a new warning (${code})`),
    digest: digestOf(message),
  };
}

function unknownEffect(obstacle: Obstacle, sides: readonly Side[]): Concern {
  const cause =
    obstacle.status === 'failed'
      ? 'already failed on the base'
      : `could not be checked (${obstacle.diagnostics[0]?.code})`;
  return {
    reason: 'unknown-effect',
    predicate: { one: `${cause}, so the effect on it is unknown`, many: `${cause}, so the effect on them is unknown` },
    digest: inputsDigest(sides),
  };
}

function uneditedXrFails(obstacle: Obstacle, sides: readonly Side[]): Concern {
  const outcome = obstacle.status === 'failed' ? predicate('fails', 'fail') : predicate('cannot be checked');
  return {
    reason: 'existing-xr',
    predicate: { one: `${outcome.one} ${UNEDITED}`, many: `${outcome.many} ${UNEDITED}` },
    digest: inputsDigest(sides),
  };
}

function uneditedXrChanges(reason: Concern['reason'], signed: readonly SignedChange[] = []): Concern[] {
  if (signed.length === 0) return [];
  const changes = signed.map(({ change }) => change);
  const { one, many } = describeChanges(changes, []);
  const unedited = { one: `${one} ${UNEDITED}`, many: `${many} ${UNEDITED}` };
  return [{ reason, predicate: unedited, digest: changesDigest(signed), changes }];
}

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
