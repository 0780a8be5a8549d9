import { toText } from '../../languages/go/bytes.ts';
import { show } from '../../languages/go/format.ts';
import { fromJson } from '../../languages/go/value.ts';
import { FieldPathError, parseFieldPath, setField } from '../../manifests/fieldpath.ts';
import { type Json, type JsonObject, stringAt } from '../../manifests/json.ts';
import { Fatal, failWith } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { missesChange } from '../releases/missed-change.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { cidr } from '../releases/small-functions.ts';
import { respondTo } from '../response.ts';
import { calculate } from './calculations.ts';
import { inputShape } from './input.ts';
import { Parameters } from './parameters.ts';

const defaultOutputField = 'status.atFunction.cidr';

export function run(request: RunFunctionRequest, host: FunctionHost): RunFunctionResponse {
  const response = respondTo(request);
  try {
    const { value: input, failure } = decodeAsPinned(inputShape, request.input, cidr, host);
    if (failure) throw new Fatal(`cannot get Function input: ${failure.message}`, { path: failure.path });
    missesChange(host, cidr.changes.earliest, { path: [] });
    if (/^(?:desired|context)\./.test(input.prefixField ?? ''))
      missesChange(host, cidr.changes.qualifiedPrefix, { path: ['prefixField'] });
    const output = calculate(new Parameters(input, request));

    // Whatever an earlier step said of the XR's readiness is lost, as it is upstream.
    const { resource, connectionDetails } = request.desired?.composite ?? {};
    const observed = request.observed?.composite?.resource;
    const typed = { ...resource, apiVersion: stringAt(observed, 'apiVersion'), kind: stringAt(observed, 'kind') };
    const composite = {
      resource: withOutput(typed, input.outputField || defaultOutputField, output),
      ...(connectionDetails && { connectionDetails }),
    };
    return { ...response, desired: { ...request.desired, composite } };
  } catch (error) {
    return failWith(response, error, host);
  }
}

function withOutput(composite: JsonObject, field: string, output: Json): JsonObject {
  try {
    return setField(composite, parseFieldPath(field), output);
  } catch (error) {
    if (!(error instanceof FieldPathError)) throw error;
    const value = toText(show(fromJson(output ?? [])));
    const subject = `cannot set field ${field} to ${value} for ${stringAt(composite, 'kind')}`;
    throw new Fatal(`${subject}: ${error.message}`, { path: ['outputField'] });
  }
}
