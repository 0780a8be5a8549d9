import { isDefinition } from '../../engine/crossplane.ts';
import { walk } from '../../functions/paths.ts';
import { quoteMeta } from '../../languages/go/regexp.ts';
import { without } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { Masker } from '../../secrets/masker.ts';
import { listed } from '../../support/text.ts';
import { changesBetween, NO_CHANGES } from '../case/changes/changes.ts';
import { secretsOfRuns } from '../case/changes/secrets.ts';
import { inputsOf } from '../case/heading.ts';
import { DOES_NOT_SETTLE } from '../case/run/attempt.ts';
import { predict } from '../case/run/predict.ts';
import type { CaseContext } from '../case/run/side.ts';
import { assumptionsOf } from '../case/stand-ins/assumptions.ts';
import { learnStandIns } from '../case/stand-ins/learn.ts';
import { hunksIn, hunksReadBy } from '../causes/hunks.ts';
import { blameOnAny } from '../causes/suspects.ts';
import { blameHunks } from '../causes/trace.ts';
import { textOfLine } from '../changed-lines.ts';
import { digestOf } from '../digests.ts';
import type { GeneratedCase, SignedChange } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { presentDiagnostics } from '../present-diagnostics.ts';
import type { CheckDiagnostic } from '../report.ts';
import type { Finding } from './distil.ts';
import { effectsOf, effectsOnXr, FAILS, isHarmful, MOVES, PRUNES, UNSYNCED } from './effects.ts';
import { describeOutputEdit, phrasesOf } from './phrases.ts';
import { shownCandidate } from './shown-xr.ts';
import type { Target } from './targets.ts';
import { failureIn, listOfSides, type Sides, type Trial, type Trials, withoutPlace } from './trial.ts';
import { type Candidate, editsBetween, OUTPUTS, STAND_INS, xrOf } from './xrs/candidate.ts';
import type { Shape } from './xrs/shape.ts';

const ID_LENGTH = 6;
const FIELDS_NAMED = 3;

/** Runs a finding as a real case is run, with the rules, diagnosis and masking. Nothing if its effect is then unknown. */
export async function generatedCase(
  trials: Trials,
  target: Target,
  shape: Shape,
  origin: Candidate,
  trial: Finding,
): Promise<GeneratedCase | undefined> {
  const { candidate, standing, effects, isOnMadeUpText = false } = trial;
  // Other values of a stand-in may lead the code to read more of it.
  const sidesIn = (context?: CaseContext): Sides => trials.sidesOf(xrAndOutputs, context);
  const xrAndOutputs = without(candidate, STAND_INS);
  const fails = failureIn(trial) !== undefined;
  const varied = { ...trials.context, standIns: trial.head.context.standIns };
  // Learning would also mend the stand-in on which a failure was found.
  const learns = candidate[STAND_INS] !== undefined && !fails;
  const { base, head } = sidesIn(
    learns ? await learnStandIns(varied, (context) => listOfSides(sidesIn(context))) : varied,
  );
  const { plan, mocks } = head.context;
  const prediction = await predict(head, base);
  const { obstacle, before, after } = prediction;
  const isRestless = obstacle?.diagnostics[0]?.code === DOES_NOT_SETTLE;
  if ((obstacle?.status === 'unchecked' && !isRestless) || (standing === 'old' && prediction.baseObstacle))
    return undefined;

  const masker = new Masker(secretsOfRuns([...(base?.settlements ?? []), ...head.settlements], mocks), plan.masker);
  const shown = (one: Candidate): Candidate =>
    shownCandidate(one, shape, { ofRepository: plan.masker, ofRuns: masker });
  const differences = editsBetween(shown(origin), shown(candidate));
  const phrases = phrasesOf(differences);
  const subject = phrases.length > 0 ? `An XR with ${listed(phrases, FIELDS_NAMED)}` : `A minimal ${kindOf(origin)}`;
  const id = `generated/${kindOf(candidate)}/${digestOf(target.label, ...phrases.toSorted()).slice(0, ID_LENGTH)}`;
  const scope = { caseNames: [id, ...head.context.caseNames], rules: plan.rules, masker: () => masker };
  const { resources, composite } = after && !obstacle ? changesBetween(before, after, scope) : NO_CHANGES;
  const exists = ({ change }: SignedChange): boolean => before?.live.lastPass.refusals.has(change.resource) !== true;
  const isPossible = ({ change }: SignedChange): boolean =>
    standing === 'old' || change.action === 'create' || change.action === 'update';

  // What a real XR would need approval for counts as a failure too.
  const tellsFailure = ({ code, severity, preexisting }: CheckDiagnostic): boolean =>
    !preexisting &&
    (severity === 'error' ||
      code === DOES_NOT_SETTLE ||
      (code === MOVES && effects.includes(FAILS + MOVES)) ||
      (code === 'function-warning' && effects.some((effect) => effect.startsWith(FAILS + UNSYNCED))));
  const errors = fails
    ? presentDiagnostics(plan, () => masker, {
        diagnostics: prediction.diagnostics,
        onBase: await prediction.diagnoseBase(),
        unsilenceable: obstacle?.diagnostics ?? [],
      }).filter(tellsFailure)
    : [];
  const isPruned = effects.some((effect) => effect.startsWith(PRUNES));
  const { file, line } = locate(target.head);
  const ofXrd = locate(head.inputs.manifests.find(({ object }) => isDefinition(object)) ?? target.head);
  const outputs = editsBetween({}, candidate, [OUTPUTS]).map((output) => masker.text(describeOutputEdit(output)));
  const assume = [...outputs, ...assumptionsOf(base ? [base, head] : [head])];
  return {
    subject,
    couldExist: standing === 'old',
    isRuledOut: target.isInSnapshot,
    isOnMadeUpText,
    failureDigest: digestOf(...errors.map((error) => masker.text(faultOf(error, plan, origin)))),
    ...(await blameFor(trials, trial, { base, head })),
    signed: resources
      .filter((signed) => exists(signed) && isPossible(signed) && (!isOnMadeUpText || signed.change.destructive))
      .map((signed) => ({
        ...signed,
        effects: effectsOf([signed.change], candidate),
        key: withoutExample(signed.change.resource, origin),
      })),
    report: {
      id,
      status: errors.length > 0 ? 'failed' : before ? 'changed' : 'added',
      file,
      line,
      composition: nameOf(target.head.object),
      ...inputsOf(head, after),
      generated: true,
      xr: xrOf(shown(candidate)),
      assume,
      changes: [],
      composite: (composite?.change.fields ?? []).filter(
        (field) => !isOnMadeUpText && (isPruned || (standing === 'old' && effectsOnXr([field]).length > 0)),
      ),
      // An error in the XR itself would point into a file that has no such XR.
      diagnostics: errors.map(({ code, message, fix, ...rest }) => ({
        ...(code === 'invalid-xr' ? { file: ofXrd.file, line: ofXrd.line } : rest),
        code,
        message,
        ...(fix && { fix }),
        severity: 'warning',
      })),
    },
  };
}

/** Generated XRs have the name of an example, and with no XRD its fields too, none of which a finding is about. */
function withoutExample(text: string, { metadata = null, spec = null }: Candidate): string {
  const words = [...walk([metadata, spec])].flatMap(([, value]) => (typeof value === 'string' && value ? value : []));
  return words
    .sort((left, right) => right.length - left.length)
    .reduce(
      (rest, word) => rest.replaceAll(new RegExp(`(?<![A-Za-z\\d])${quoteMeta(word)}(?![A-Za-z\\d])`, 'g'), '*'),
      text,
    );
}

/** The line at fault, since a message may have its number. A refused XR is in no file. */
function faultOf({ code, message, file, line }: CheckDiagnostic, { head }: Plan, origin: Candidate): string {
  return `${code} ${code === 'invalid-xr' || !file || !line ? withoutExample(message, origin) : textOfLine(head, { file, line })}`;
}

/** Only a harm is worth the runs that tell its causes. The XR's fields are in its description already. */
async function blameFor(trials: Trials, trial: Trial, sides: Sides): Promise<Pick<GeneratedCase, 'blame' | 'traced'>> {
  const { plan } = trials.context;
  const ranges = hunksReadBy(plan, sides);
  const [any, harms] = [blameOnAny(ranges), trial.effects.filter(isHarmful).map(withoutPlace)];
  if (any.isSure || harms.length === 0 || trial.standing !== 'old') return { blame: any, traced: [] };
  const blamed = await blameHunks(trial.head, hunksIn(plan, ranges), harms, (head) => trials.effectsWith(head, trial));
  return { blame: any, traced: [...blamed] };
}
