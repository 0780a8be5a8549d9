import { toBytes, toText } from '../../languages/go/bytes.ts';
import { StringMap } from '../../languages/go/value.ts';
import { TemplateError } from '../../languages/gotemplate/errors.ts';
import { TemplateCompiler } from '../../languages/gotemplate/template.ts';
import type { Path } from '../../support/location.ts';
import { Fault } from '../fault.ts';
import type { Condition, Result, Target } from '../protocol.ts';
import type { CreateEvent, SetCondition } from './input.ts';
import type { Captures } from './match.ts';

export function conditionFrom({ target, condition = {} }: SetCondition, at: Path, captures: Captures): Condition {
  const { type, status, reason, message } = condition;
  return {
    ...(type && { type }),
    status: statusFrom(status),
    ...(reason && { reason }),
    ...(message !== undefined && { message: fillIn(message, [...at, 'condition', 'message'], captures) }),
    target: targetFrom(target),
  };
}

export function resultFrom({ target, event = {} }: CreateEvent, at: Path, captures: Captures): Result {
  const { type = 'Normal', reason } = event;
  if (type !== 'Normal' && type !== 'Warning') {
    throw new Fault(`invalid type ${type}, must be one of [Normal, Warning]`, [...at, 'event', 'type']);
  }
  const message = fillIn(event.message ?? '', [...at, 'event', 'message'], captures);
  return {
    severity: type === 'Normal' ? 'SEVERITY_NORMAL' : 'SEVERITY_WARNING',
    ...(message && { message }),
    ...(reason !== undefined && { reason }),
    target: targetFrom(target),
  };
}

function statusFrom(status: string | undefined): Condition['status'] {
  if (status === 'True') return 'STATUS_CONDITION_TRUE';
  return status === 'False' ? 'STATUS_CONDITION_FALSE' : 'STATUS_CONDITION_UNKNOWN';
}

function targetFrom(target: string | undefined): Target {
  return target === 'CompositeAndClaim' ? 'TARGET_COMPOSITE_AND_CLAIM' : 'TARGET_COMPOSITE';
}

const templates = new TemplateCompiler('');
// Go's own template functions read neither chance nor the clock.
const settings = { seed: '', now: 0 };

/** A message is a Go template only if something was captured. Otherwise it stays as written, braces and all. */
function fillIn(message: string, at: Path, captures: Captures): string {
  if (captures.size === 0) return message;
  const data = new StringMap(
    [...captures].map(([name, captured]) => [name, toBytes(captured)]),
    'string',
  );
  const template = templateStep('parse', at, () => templates.compile(message));
  return toText(templateStep('execute', at, () => template.render(data, settings)));
}

function templateStep<T>(step: 'parse' | 'execute', at: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof TemplateError ? new Fault(`cannot ${step} template: ${error.message}`, at, error) : error;
  }
}
