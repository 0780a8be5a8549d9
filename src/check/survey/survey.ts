import type { Pass } from '../../engine/settle/live.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { contextOf, Side } from '../case/run/side.ts';
import { chosenComposition } from '../cases.ts';
import type { Point } from '../coverage/points.ts';
import type { Plan } from '../plan.ts';
import { distil } from '../search/distil.ts';
import { FAILS } from '../search/effects.ts';
import { Exploration } from '../search/explore/explore.ts';
import { generatedCase } from '../search/generated-case.ts';
import { type SearchHost, setUpSearch, whyNothingRenders } from '../search/search.ts';
import type { Target } from '../search/targets.ts';
import type { Trial, Trials } from '../search/trial.ts';
import type { Shape } from '../search/xrs/shape.ts';
import { examplesFor } from './examples.ts';
import { passesOf, pointsIn, reachedIn } from './reached.ts';
import type { CoveredLine, FailingXr, ReachedBy, Survey } from './report.ts';

export interface SurveyHost extends SearchHost {
  readonly wantsExamples: boolean;
}

/** Runs the examples of one Composition and then generated XRs, and tells what each reach. The plan has no base. */
export async function survey(plan: Plan, target: Target, host: SurveyHost): Promise<Survey> {
  const { trials, shape, learnStandIns } = setUpSearch(plan, target, host);
  await learnStandIns();
  const exploration = new Exploration(trials, shape);
  const origin = await exploration.run();
  const { reaching, telling } = exploration.frontier;
  const ofGenerated = reaching.flatMap(({ head }) => passesOf(head).own);
  const points = new Map([...pointsIn(ofGenerated)].map((point) => [point.id, point]));
  const byGenerated = reachedIn(ofGenerated);

  const users = plan.pairs.filter(({ head }) => head && chosenComposition(head) === target.head);
  const [byExamples, nested] = [new Set<string>(), new Set<string>()];
  for (const pair of users) {
    const context = { ...contextOf(plan, pair, host.callEndpoint), standIns: trials.context.standIns };
    const side = new Side(context, plan.head, pair.either);
    await side.alone();
    const passes = passesOf(side);
    for (const point of pointsIn(passes.own)) points.set(point.id, point);
    for (const id of reachedIn(passes.own)) byExamples.add(id);
    for (const id of reachedIn(passes.nested)) nested.add(id);
    await host.onTrial();
  }

  const reacherOf = (id: string): ReachedBy =>
    byExamples.has(id) ? 'examples' : byGenerated.has(id) ? 'generated' : 'nothing';
  const lineOf = (point: Point): CoveredLine => ({
    file: point.file,
    line: point.line,
    reachedBy: reacherOf(point.id),
  });
  const all = [...points.values()].sort(
    (left, right) => compareBytewise(left.file, right.file) || left.line - right.line,
  );
  const { file, line } = locate(target.head);
  return {
    name: plan.masker.name(nameOf(target.head.object)),
    file,
    line,
    examples: users.length,
    lines: all.filter(({ branch }) => branch === undefined).map(lineOf),
    branches: all.flatMap((point) =>
      point.branch ? { ...lineOf(point), branch: plan.masker.text(point.branch) } : [],
    ),
    failures: await failuresAmong(telling, origin ?? reaching[0], { trials, shape, target }),
    gaps: [
      ...(origin ? [] : [await whyNothingRenders(trials)]),
      ...opaqueSteps(ofGenerated).map((gap) => plan.masker.name(gap)),
    ],
    nested: [...nested],
    written: host.wantsExamples && origin ? await examplesFor(trials, target, origin, reaching) : [],
  };
}

async function failuresAmong(
  telling: readonly Trial[],
  origin: Trial | undefined,
  { trials, shape, target }: { trials: Trials; shape: Shape; target: Target },
): Promise<FailingXr[]> {
  if (origin === undefined) return [];
  const failing = telling
    .map((trial) => ({ ...trial, effects: trial.effects.filter((effect) => effect.startsWith(FAILS)) }))
    .filter(({ effects }) => effects.length > 0);
  const failures: FailingXr[] = [];
  for (const finding of await distil(trials, shape, origin, { telling: failing }, [])) {
    const found = await generatedCase(trials, target, shape, origin.candidate, finding);
    const { xr = {}, assume = [], diagnostics: [cause] = [] } = found?.report ?? {};
    if (found && cause)
      failures.push({ subject: found.subject, message: cause.message, file: cause.file, line: cause.line, xr, assume });
  }
  return failures;
}

function opaqueSteps(passes: readonly Pass[]): string[] {
  const records = passes.flatMap(({ reconciliation }) => reconciliation.trace);
  const steps = records.filter(({ runner }) => runner && runner.kind !== 'builtin').map(({ step }) => step);
  return [...new Set(steps)].map((step) => `Step "${step}" runs a real function, whose code is not counted.`);
}
