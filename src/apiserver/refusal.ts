import { type JsonObject, stringAt } from '../manifests/json.ts';
import type { Conflict, Writer } from './apply/ownership.ts';
import type { FieldError } from './field-error.ts';
import type { Schema } from './schema.ts';

/** Why the server would turn a request down. */
export interface Refusal {
  /** `misfit` is an object that apply cannot merge: an unknown field, a wrong type, or a bad list key. */
  readonly reason: 'bad-request' | 'not-found' | 'conflict' | 'invalid' | 'misfit';
  readonly status: 400 | 404 | 409 | 422 | 500;
  readonly message: string;
  readonly errors: readonly FieldError[];
  readonly conflicts: readonly Conflict[];
}

/** A refusal with what was refused, as it was written, and its schema. */
export interface Refused {
  readonly refusal: Refusal;
  readonly object: JsonObject;
  readonly schema: Schema | undefined;
}

export function badRequest(message: string, errors: readonly FieldError[] = []): Refusal {
  return { reason: 'bad-request', status: 400, message, errors, conflicts: [] };
}

export function notFound(): Refusal {
  const message = 'the server could not find the requested resource';
  return { reason: 'not-found', status: 404, message, errors: [], conflicts: [] };
}

export function misfit(object: JsonObject, role: 'patch' | 'live', errors: readonly FieldError[]): Refusal {
  const name = `${stringAt(object, 'metadata', 'namespace')}/${stringAt(object, 'metadata', 'name')}`;
  const type = `${stringAt(object, 'apiVersion').replace(/^(?=[^/]*$)/, '/')}, Kind=${stringAt(object, 'kind')}`;
  const causes = errors.length === 1 ? describe(errors).join('') : ['errors:', ...describe(errors)].join('\n  ');
  const message = `failed to create typed ${role} object (${name}; ${type}): ${causes}`;
  return { reason: 'misfit', status: 500, message, errors, conflicts: [] };
}

/** The merge has worked, but Go cannot read the result into the struct of one of Kubernetes' own kinds. */
export function undecodable(errors: readonly FieldError[]): Refusal {
  const message = `failed to convert new object to proper version: ${describe(errors).join(', ')}`;
  return { reason: 'misfit', status: 500, message, errors, conflicts: [] };
}

export function invalidObject(object: JsonObject, errors: readonly FieldError[]): Refusal {
  const group = stringAt(object, 'apiVersion').split('/').slice(0, -1);
  const kind = [stringAt(object, 'kind'), ...group].join('.');
  const causes = [...new Set(describe(errors))];
  const list = causes.length === 1 ? causes.join('') : `[${causes.join(', ')}]`;
  const message = `${kind} ${JSON.stringify(stringAt(object, 'metadata', 'name'))} is invalid: ${list}`;
  return { reason: 'invalid', status: 422, message, errors, conflicts: [] };
}

export function conflict(conflicts: readonly Conflict[]): Refusal {
  return { reason: 'conflict', status: 409, message: describeConflicts(conflicts), errors: [], conflicts };
}

export function describe(errors: readonly FieldError[]): string[] {
  return errors.map(({ field, message }) => `${field}: ${message}`);
}

function describeConflicts(conflicts: readonly Conflict[]): string {
  const [only, ...more] = conflicts;
  if (only !== undefined && more.length === 0) {
    return `Apply failed with 1 conflict: conflict with ${describeWriter(only.owner)}: ${only.field}`;
  }
  const lines = conflicts.flatMap(({ owner, field }, index) => {
    const heading = owner === conflicts[index - 1]?.owner ? [] : [`conflicts with ${describeWriter(owner)}:`];
    return [...heading, `- ${field}`];
  });
  return `Apply failed with ${conflicts.length} conflicts: ${lines.join('\n')}`;
}

function describeWriter({ manager, subresource, operation, apiVersion }: Writer): string {
  const through = subresource === '' ? '' : ` with subresource ${JSON.stringify(subresource)}`;
  return `${JSON.stringify(manager)}${through}${operation === 'Update' ? ` using ${apiVersion}` : ''}`;
}
