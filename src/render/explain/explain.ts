import { conditionsOf } from '../../engine/conditions.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import { type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { Masker } from '../../secrets/masker.ts';
import type { FileReader } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { didYouMean } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import type { RenderReport } from '../render.ts';
import { parseAskedPath } from './asked-path.ts';
import type { ConditionSet, Explanation, Question } from './explanation.ts';
import { explainField } from './field.ts';
import { Presenter } from './presenter.ts';
import { explainStep } from './steps.ts';

const KEYS_LISTED = 20;

export interface ExplainedFiles {
  readonly sources: Pick<FileReader, 'get'>;
  /** From `secretsOfRenders`. */
  readonly secrets: readonly string[];
}

/** Explains a render that ran in this process. Throws an `InputError` if the question has no answer. */
export function explain(report: RenderReport, { resource, field }: Question, files: ExplainedFiles): Explanation {
  const { trace, result } = report;
  const shown = new Presenter(new Masker(files.secrets), files.sources);
  if (resource !== undefined && result) requireKey(resource, trace, shown);
  const composite = trace[0]?.[RUN].request.observed?.composite?.resource;

  return {
    ...(resource !== undefined && { resource: shown.name(resource) }),
    steps: trace.map((record) => explainStep(record, resource, shown)),
    conditions: result ? conditionsSet(result.composite, trace, shown) : [],
    events: (result?.events ?? []).map(({ severity, reason, message, reachesClaim = false }) => ({
      severity,
      reason: shown.text(reason),
      message: shown.text(message),
      reachesClaim,
    })),
    hasClaim: objectAt(composite, 'spec', 'claimRef') !== undefined,
    ...(field !== undefined && { field: explainField(report, resource, parseAskedPath(field), shown) }),
    diagnostics: report.diagnostics.map(({ file, line = 1, column, excerpt: _, ...diagnostic }) => ({
      ...diagnostic,
      message: shown.text(diagnostic.message),
      ...(diagnostic.fix !== undefined && { fix: shown.text(diagnostic.fix) }),
      ...(file !== undefined && shown.placeWithExcerpt({ file, line, column })),
    })),
  };
}

function requireKey(wanted: string, trace: readonly StepTrace[], shown: Presenter): void {
  const keys = new Set(trace.flatMap(({ response }) => Object.keys(response?.desired?.resources ?? {})));
  if (keys.has(wanted)) return;
  const known = [...keys].sort().map((key) => shown.name(key));
  const hint = didYouMean(wanted, known) || ` Its keys are: ${listed(known, KEYS_LISTED) || 'none'}.`;
  throw new InputError('unknown-resource-name', `No step composes a resource with the key "${wanted}".${hint}`);
}

/** A claim takes its XR's readiness, and the types of condition that steps have aimed at it. */
function conditionsSet(composite: JsonObject, trace: readonly StepTrace[], shown: Presenter): ConditionSet[] {
  const forClaim = listAt(composite, 'status', 'claimConditionTypes');
  return conditionsOf(composite).map((condition) => {
    const type = stringAt(condition, 'type');
    const reason = stringAt(condition, 'reason');
    const setter = trace.findLast(({ response }) =>
      response?.conditions?.some((set) => set.type === type && (set.reason ?? '') === reason),
    );
    return {
      ...(setter && { step: shown.text(setter.step) }),
      type: shown.text(type),
      status: shown.text(stringAt(condition, 'status')),
      reason: shown.text(reason),
      message: shown.text(stringAt(condition, 'message')),
      reachesClaim: type === 'Ready' || forClaim.includes(type),
    };
  });
}
