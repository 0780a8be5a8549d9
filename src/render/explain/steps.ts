import { locateHolder, objectIn } from '../../diagnostics/inspect.ts';
import { diffConnectionDetails } from '../../diff/connection-details.ts';
import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { Resource } from '../../functions/protocol.ts';
import { type JsonObject, jsonEqual, own, sortedKeys, without } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { ResourceEffect, StepExplanation } from './explanation.ts';
import type { Presenter } from './presenter.ts';

const READINESS = { READY_TRUE: 'True', READY_FALSE: 'False' } as const;
const SEVERITIES = { SEVERITY_FATAL: 'fatal', SEVERITY_WARNING: 'warning', SEVERITY_NORMAL: 'normal' } as const;

/** `only` is the key of the one resource to report on. */
export function explainStep(record: StepTrace, only: string | undefined, shown: Presenter): StepExplanation {
  const { step, request } = record[RUN];
  // A step that was skipped or failed leaves everything as it was.
  const after = (record.status === 'ran' ? record.response : undefined) ?? request;
  const [was, now] = [request.desired?.resources ?? {}, after.desired?.resources ?? {}];
  const keys = sortedKeys({ ...was, ...now }).filter((key) => only === undefined || key === only);
  const effectOn = (key: string): ResourceEffect => effectOf(key, own(was, key), own(now, key), key === only, shown);
  const compositeOf = ({ desired }: typeof after): JsonObject =>
    without(objectIn(desired, undefined) ?? {}, 'apiVersion', 'kind');
  const details = diffConnectionDetails(
    request.desired?.composite?.connectionDetails,
    after.desired?.composite?.connectionDetails,
  ).map((field) => ({ ...field, path: shown.name(field.path) }));

  return {
    step: shown.text(record.step),
    function: shown.text(record.function),
    status: record.status,
    ...(record.runner && { runner: record.runner }),
    ...shown.place(step.locate()),
    added: keys
      .filter((key) => !own(was, key))
      .map((key) => ({ ...effectOn(key), ...shown.place(locateHolder([record], key)) })),
    changed: keys.filter((key) => differ(own(was, key), own(now, key))).map(effectOn),
    removed: keys.filter((key) => !own(now, key)).map(effectOn),
    composite: only === undefined ? [...shown.changes(compositeOf(request), compositeOf(after)), ...details] : [],
    context: sortedKeys({ ...request.context, ...after.context })
      .filter((key) => !jsonEqual(own(request.context, key), own(after.context, key)))
      .map((key) => shown.name(key)),
    conditions: conditionsOf(record, shown),
    results: resultsOf(record, shown),
  };
}

function differ(before: Resource | undefined, after: Resource | undefined): boolean {
  return !!before && !!after && (before.ready !== after.ready || !jsonEqual(before.resource, after.resource));
}

function effectOf(
  key: string,
  before: Resource | undefined,
  after: Resource | undefined,
  inFull: boolean,
  shown: Presenter,
): ResourceEffect {
  const hasFields = after !== undefined && (before !== undefined || inFull);
  return {
    resource: shown.name(key),
    kind: shown.name(kindOf((after ?? before)?.resource ?? {})),
    fields: hasFields ? shown.changes(before?.resource ?? {}, after.resource ?? {}) : [],
    ...(after && after.ready !== before?.ready && { ready: after.ready ? READINESS[after.ready] : 'Unspecified' }),
  };
}

function conditionsOf({ notes, [RUN]: { step } }: StepTrace, shown: Presenter): StepExplanation['conditions'] {
  return notes.flatMap((note) => {
    if (note.kind !== 'condition' && note.kind !== 'step-condition') return [];
    const location = note.kind === 'condition' ? locateOrigin(step, note.origin) : step.locate(['if']);
    return [{ expression: shown.text(note.expression), holds: note.holds, ...shown.place(location) }];
  });
}

function resultsOf({ notes, response, [RUN]: { step } }: StepTrace, shown: Presenter): StepExplanation['results'] {
  return (response?.results ?? []).map(({ severity = 'SEVERITY_WARNING', message = '' }) => {
    const note = notes.findLast((candidate) =>
      candidate.kind === 'warning'
        ? candidate.message === message
        : candidate.kind === 'failure' && severity === 'SEVERITY_FATAL',
    );
    const location = note && 'origin' in note ? locateOrigin(step, note.origin) : undefined;
    return { severity: SEVERITIES[severity], message: shown.text(message), ...shown.place(location) };
  });
}
