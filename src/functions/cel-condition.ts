import type { CelValue } from '@bufbuild/cel';
import { Environment } from '../languages/cel/environment.ts';
import { CelFailure, type CelStage } from '../languages/cel/errors.ts';
import {
  boolType,
  bytesType,
  dynType,
  formatType,
  intType,
  isDynamic,
  mapOf,
  messageType,
  stringType,
} from '../languages/cel/types.ts';
import { fromJson, lazyMap, lazyMessage } from '../languages/cel/values.ts';
import { mapValues } from '../manifests/json.ts';
import type { Position } from '../support/location.ts';
import type { Resource, RunFunctionRequest, State } from './protocol.ts';

// Importing CEL takes longer than most renders, so load this module with `import()` once there is a condition.

export interface ConditionOptions {
  /** Declare `context` beside `observed` and `desired`. */
  readonly context?: boolean;
  /** Accept an expression such as `observed.composite.resource.spec.enabled`, whose type only the data tells. */
  readonly dynamic?: boolean;
  /** The protocol version in the names of types and enum values. */
  readonly protocol?: 'v1' | 'v1beta1';
}

export interface ConditionFailure {
  /** `type`: it is known beforehand not to be boolean. `result`: a dynamic expression gave something else. */
  readonly stage: CelStage | 'type' | 'result';
  /** What cel-go says. For `type`, only the name of the type, such as `dyn` or `list(int)`. */
  readonly message: string;
  /** Within the expression. */
  readonly position?: Position;
}

export type ConditionOutcome =
  | { readonly holds: boolean; readonly failure?: undefined }
  | { readonly holds?: undefined; readonly failure: ConditionFailure };

/** Evaluates CEL over a request as the protobuf message that it is upstream, with its snake_case fields. */
export function evaluateCondition(
  expression: string,
  request: RunFunctionRequest,
  options: ConditionOptions = {},
): ConditionOutcome {
  const { environment, constants } = dialectFor(options);
  try {
    const program = environment.compile(expression);
    if (program.type.name !== boolType.name && !(options.dynamic && isDynamic(program.type))) {
      return { failure: { stage: 'type', message: formatType(program.type) } };
    }
    const holds = program.evaluate({
      ...constants,
      observed: stateMessage(request.observed),
      desired: stateMessage(request.desired),
      context: fromJson(request.context ?? {}),
    });
    if (typeof holds === 'boolean') return { holds };
    return { failure: { stage: 'result', message: 'the result is not a boolean' } };
  } catch (error) {
    if (!(error instanceof CelFailure)) throw error;
    return { failure: { stage: error.stage, message: error.message, position: error.position } };
  }
}

const readyNumbers = { READY_UNSPECIFIED: 0n, READY_TRUE: 1n, READY_FALSE: 2n };

interface Dialect {
  readonly environment: Environment;
  readonly constants: Readonly<Record<string, CelValue>>;
}

const dialects = new Map<string, Dialect>();

function dialectFor({ context = false, protocol = 'v1' }: ConditionOptions): Dialect {
  const key = `${protocol} ${context}`;
  const dialect = dialects.get(key) ?? createDialect(`apiextensions.fn.proto.${protocol}`, context);
  dialects.set(key, dialect);
  return dialect;
}

function createDialect(protoPackage: string, hasContext: boolean): Dialect {
  const struct = mapOf(stringType, dynType);
  const resource = messageType(`${protoPackage}.Resource`, {
    resource: struct,
    connection_details: mapOf(stringType, bytesType),
    ready: intType,
  });
  const state = messageType(`${protoPackage}.State`, { composite: resource, resources: mapOf(stringType, resource) });
  const constants = Object.fromEntries(
    Object.entries(readyNumbers).map(([name, number]) => [`${protoPackage}.Ready.${name}`, number]),
  );
  const variables = {
    ...mapValues(constants, () => intType),
    observed: state,
    desired: state,
    ...(hasContext && { context: struct }),
  };
  return { environment: new Environment({ variables }), constants };
}

function stateMessage({ composite, resources }: State = {}): CelValue {
  return lazyMessage({
    composite: { isSet: composite !== undefined, read: () => resourceMessage(composite) },
    resources: { isSet: resources !== undefined, read: () => lazyMap(resources ?? {}, resourceMessage) },
  });
}

function resourceMessage({ resource, connectionDetails, ready }: Resource = {}): CelValue {
  return lazyMessage({
    resource: { isSet: resource !== undefined, read: () => fromJson(resource ?? {}) },
    connection_details: {
      isSet: connectionDetails !== undefined,
      read: () => lazyMap(connectionDetails ?? {}, (encoded) => Buffer.from(encoded, 'base64')),
    },
    ready: { isSet: ready !== undefined, read: () => readyNumbers[ready ?? 'READY_UNSPECIFIED'] },
  });
}
