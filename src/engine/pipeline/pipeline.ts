import { hash } from 'node:crypto';
import { type Aside, isAside, type Note } from '../../functions/function.ts';
import type { Origin } from '../../functions/origin.ts';
import type {
  Requirements,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
  State,
} from '../../functions/protocol.ts';
import { MissingSourceError } from '../../functions/sources.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { type Location, POSITIONS } from '../../support/location.ts';
import type { Step } from '../composition.ts';
import { FUNCTION_CRASHED, type Program } from './program.ts';
import {
  type Cluster,
  callUntilSatisfied,
  credentialsOf,
  MissingCredentialError,
  unmetRequirements,
} from './requirements.ts';
import type { Runtime } from './runtime.ts';
import { shouldRun } from './step-condition.ts';
import { stepFunction, UnknownFunctionError } from './step-function.ts';
import { type Disagreement, type Failure, type Implementation, RUN, type StepTrace } from './trace.ts';

const CAPABILITIES = ['CAPABILITIES', 'REQUIRED_RESOURCES', 'CREDENTIALS', 'CONDITIONS', 'REQUIRED_SCHEMAS'].map(
  (name) => `CAPABILITY_${name}`,
);

/** About as many as an XR can refer to within etcd's limit on the size of an object. */
const MAX_RESOURCES = 10_000;

export interface PipelineInput {
  readonly steps: readonly Step[];
  readonly observed: State;
  readonly context: JsonObject;
  readonly cluster: Cluster;
  /** The XR's identity, from which each step's randomness derives. */
  readonly seed: string;
}

/** What one step hands to the next. Each response replaces both; nothing is merged. */
type Carried = Pick<RunFunctionResponse, 'desired' | 'context'>;

export interface PipelineRun extends Carried {
  readonly trace: readonly StepTrace[];
  readonly failure?: Failure;
}

export async function runPipeline(input: PipelineInput, runtime: Runtime): Promise<PipelineRun> {
  const trace: StepTrace[] = [];
  let carried: Carried = { desired: {}, context: input.context };
  for (const [index, step] of input.steps.entries()) {
    const { record, failure } = await runStep(step, carried, input, runtime);
    trace.push(record);
    if (failure) return { trace, failure: { ...failure, step: index, [RUN]: record[RUN] } };
    if (record.response) carried = record.response;
  }
  return { trace, desired: carried.desired, context: carried.context };
}

async function runStep(
  step: Step,
  { desired, context }: Carried,
  { observed, cluster, seed }: PipelineInput,
  runtime: Runtime,
): Promise<{ record: StepTrace; failure?: Failure }> {
  const calls: { requirements?: Requirements }[] = [];
  const ownNotes: Note[] = [];
  let functionNotes: Note[] = [];
  let asides: Aside[] = [];
  const state: RunFunctionRequest = { observed, ...(desired && { desired }), ...(context && { context }) };
  let lastRequest = state;
  let runner: Implementation | undefined;
  let pinned: string | undefined;
  let program: Program | undefined;
  let disagreement: Disagreement | undefined;
  let unmet: ResourceSelector[] = [];
  const record = (status: StepTrace['status'], response?: RunFunctionResponse): StepTrace => ({
    step: step.name,
    function: step.functionName,
    status,
    ...(runner && { runner }),
    calls,
    ...(unmet.length > 0 && { unmet }),
    ...(response && { response }),
    notes: [...ownNotes, ...functionNotes],
    ...(disagreement && { disagreement }),
    [RUN]: {
      step,
      request: lastRequest,
      asides,
      builtin: runner?.kind === 'builtin' ? runner.name : undefined,
      pinned,
      program,
    },
  });

  const unmetSoFar = (): ResourceSelector[] =>
    unmetRequirements(step, calls.findLast((call) => call.requirements)?.requirements, cluster.store);

  const stepSeed = `${seed}\0${step.name}`;
  try {
    if (step.condition !== undefined && !(await shouldRun(step, state, runtime.settings, ownNotes))) {
      return { record: record('skipped') };
    }
    const fn = stepFunction(step, runtime, stepSeed, (note) =>
      isAside(note) ? asides.push(note) : functionNotes.push(note),
    );
    runner = fn.implementation;
    pinned = fn.pinned;
    program = fn.program;
    const credentials = credentialsOf(step, cluster.store);
    const request: RunFunctionRequest = {
      meta: { tag: hash('sha256', stepSeed), capabilities: CAPABILITIES },
      ...state,
      ...(step.input && { input: step.input }),
      ...(credentials && { credentials }),
    };
    const response = await callUntilSatisfied(step, request, cluster, async (attempt) => {
      functionNotes = [];
      // The code that asks for resources may run only in an earlier call.
      asides = asides.filter(({ kind }) => kind === 'missed-code');
      lastRequest = attempt;
      const call = await fn.call(attempt);
      disagreement ??= call.disagreement;
      calls.push(call.response.requirements ? { requirements: call.response.requirements } : {});
      return call.response;
    });

    if (Object.keys(response.desired?.resources ?? {}).length > MAX_RESOURCES)
      throw new UnsupportedError(`it composes more resources than Crosscheck's limit of ${MAX_RESOURCES}`);
    unmet = unmetSoFar();
    const fatal = response.results?.find(({ severity }) => severity === 'SEVERITY_FATAL');
    if (fatal === undefined) return { record: record('ran', response) };
    const message = `pipeline step "${step.name}" returned a fatal result: ${fatal.message ?? ''}`;
    const location = faultLocation(step, functionNotes);
    const positions = asides.find((aside) => aside.kind === 'positions')?.positions;
    return {
      record: record('failed', response),
      failure: { kind: 'failed', code: 'fatal-result', message, location, [POSITIONS]: positions },
    };
  } catch (error) {
    if (error instanceof MissingCredentialError) unmet = [error.selector];
    // A real function may crash for want of what it has asked for.
    else if (error instanceof InputError && error.code === FUNCTION_CRASHED) unmet = unmetSoFar();
    return { record: record('failed'), failure: failureOfStep(step, error, functionNotes) };
  }
}

function failureOfStep(step: Step, error: unknown, notes: readonly Note[]): Failure {
  if (!(error instanceof InputError || error instanceof UnsupportedError)) throw error;
  const message = `cannot run Composition pipeline step "${step.name}": ${error.message}`;
  if (error instanceof UnknownFunctionError) {
    return { kind: 'unsupported', code: 'unknown-function', message, location: step.locate(['functionRef', 'name']) };
  }
  if (error instanceof UnsupportedError) {
    const code = error instanceof MissingSourceError ? 'missing-source' : 'unsupported';
    return { kind: 'unsupported', code, message, location: faultLocation(step, notes) };
  }
  return error.location
    ? { kind: 'failed', code: error.code, message: error.message, location: error.location }
    : { kind: 'failed', code: error.code, message, location: faultLocation(step, notes) };
}

function faultLocation(step: Step, notes: readonly Note[]): Location {
  const origin = notes.findLast((note) => note.kind === 'failure')?.origin;
  return origin ? locateOrigin(step, origin) : step.locate();
}

export function locateOrigin(step: Step, origin: Origin): Location {
  return 'file' in origin
    ? { file: origin.file, line: 1, ...origin.position }
    : step.locate(['input', ...origin.path], origin.position);
}
