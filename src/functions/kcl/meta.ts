import { decodeBase64 } from '../../languages/go/base64.ts';
import { mergeObjects } from '../../manifests/fieldpath-merge.ts';
import { type Json, type JsonObject, mapValues, objectAt, stringAt } from '../../manifests/json.ts';
import { messageOf } from '../../support/errors.ts';
import type { FunctionHost } from '../function.ts';
import type { Condition, ResourceSelector, Result, RunFunctionResponse, Target } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { changeNaming } from '../releases/history.ts';
import { kcl } from '../releases/kcl.ts';
import { failsWithout, missesChange } from '../releases/missed-change.ts';
import { JsonTypeError, listFrom, objectFrom, stringFrom } from '../typed-json.ts';
import { META_API_VERSION } from './api-version.ts';
import { SOURCE } from './source.ts';
import { type Desired, refuseOutput } from './state.ts';

const RESERVED_CONDITIONS = ['Ready', 'Synced', 'Healthy'];
const SEVERITIES: ReadonlyMap<string, Result['severity']> = new Map([
  ['Normal', 'SEVERITY_NORMAL'],
  ['Warning', 'SEVERITY_WARNING'],
]);

/** The two kinds that ask for resources differ only in their words. */
const SELECTOR_WORDS = {
  ExtraResources: { adjective: 'extra', name: 'matchName', namespace: 'matchNamespace' },
  RequiredResources: { adjective: 'required', name: 'name', namespace: 'namespace' },
} as const;

/** What the function's own kinds ask for. */
export class Meta {
  private readonly selectors = {
    ExtraResources: new Map<string, ResourceSelector>(),
    RequiredResources: new Map<string, ResourceSelector>(),
  };
  private conditions: { condition: Condition; isForced: boolean }[] = [];
  private events: { type: string; result: Result }[] = [];
  private context: JsonObject = {};
  private readonly host: FunctionHost;

  constructor(host: FunctionHost) {
    this.host = host;
  }

  /** Throws a `Fatal`. */
  add(object: JsonObject, desired: Desired): void {
    const field = <T>(activity: string, name: string, read: (json: Json | undefined) => T): T =>
      name in object ? decode(activity, object[name], read) : refuseOutput(`${activity}: ${name}: no such field`);
    const kind = stringAt(object, 'kind');
    if (failsWithout(this.host, changeNaming(kcl, kind), SOURCE)) refuseKind(kind);
    switch (kind) {
      case 'CompositeConnectionDetails':
        addConnectionDetails(objectAt(object, 'data') ?? {}, desired);
        break;
      case 'ExtraResources':
      case 'RequiredResources': {
        const { adjective } = SELECTOR_WORDS[kind];
        const selectors = field(`cannot get ${adjective} resources requirements`, 'requirements', (json) =>
          mapValues(objectFrom(json, `resource.${kind}Requirements`), (each) => readSelector(each, kind)),
        );
        for (const [key, selector] of Object.entries(selectors)) {
          if (this.selectors[kind].has(key)) refuseOutput(`duplicate ${adjective} resource key ${quoteText(key)}`);
          const { namespace, ...anywhere } = selector;
          this.selectors[kind].set(
            key,
            namespace && missesChange(this.host, kcl.changes.namespaces, SOURCE) ? anywhere : selector,
          );
        }
        break;
      }
      case 'Conditions':
        this.conditions = field('cannot get condition resources', 'conditions', (json) =>
          listFrom(json, 'resource.ConditionResources').map(readCondition),
        );
        break;
      case 'Events':
        this.events = field('cannot get event resources', 'events', (json) =>
          listFrom(json, 'resource.EventResources').map(readEvent),
        );
        break;
      case 'Context':
        this.context = { ...this.context, ...field('cannot get context resource', 'data', objectFrom) };
        break;
      default:
        refuseKind(kind);
    }
  }

  /** Its part of the response. With a `failure`, that is as much as upstream has written by then. */
  respond(received: JsonObject | undefined): { response: RunFunctionResponse; failure?: string } {
    const { ExtraResources: extra, RequiredResources: required } = this.selectors;
    const conditions: Condition[] = [];
    const results: Result[] = [];
    const failure = this.collectConditions(conditions) ?? this.collectResults(results);
    const requirements = {
      ...(extra.size > 0 && { extraResources: Object.fromEntries(extra) }),
      ...(required.size > 0 && { resources: Object.fromEntries(required) }),
    };
    const changesContext = failure === undefined && Object.keys(this.context).length > 0;
    const response = {
      ...(extra.size + required.size > 0 && { requirements }),
      ...(conditions.length > 0 && { conditions }),
      ...(results.length > 0 && { results }),
      ...(changesContext && { context: mergeObjects(received ?? {}, this.context, {}) }),
    };
    return { response, failure };
  }

  private collectConditions(conditions: Condition[]): string | undefined {
    for (const { condition, isForced } of this.conditions) {
      if (RESERVED_CONDITIONS.includes(condition.type ?? '')) {
        return `cannot set ClaimCondition type: ${condition.type} is a reserved Crossplane Condition`;
      }
      if (isForced || !conditions.some(({ type }) => type === condition.type)) conditions.push(condition);
    }
    return undefined;
  }

  private collectResults(results: Result[]): string | undefined {
    for (const { type, result } of this.events) {
      if (!SEVERITIES.has(type)) return `invalid type ${type}, must be one of [Normal, Warning]`;
      results.push({ severity: SEVERITIES.get(type), ...result });
    }
    return undefined;
  }
}

export function decode<T>(activity: string, json: Json | undefined, read: (json: Json | undefined) => T): T {
  try {
    return read(json);
  } catch (error) {
    if (!(error instanceof JsonTypeError)) throw error;
    return refuseOutput(`${activity}: cannot unmarshal value from JSON: ${error.message}`);
  }
}

/** Upstream ignores errors here: one value that is no string drops them all, and bad base64 is cut short. */
function addConnectionDetails(data: JsonObject, desired: Desired): void {
  if (!Object.values(data).every((value) => typeof value === 'string')) return;
  for (const key of Object.keys(data)) {
    desired.connectionDetails.set(key, decodeUpToFault(stringAt(data, key).replace(/[\r\n]/g, '')).toString('base64'));
  }
}

function decodeUpToFault(text: string): Buffer {
  try {
    return decodeBase64(text);
  } catch (error) {
    const offset = Number(/\d+$/.exec(messageOf(error))?.[0] ?? 0);
    return Buffer.from(text.slice(0, offset - (offset % 4)), 'base64');
  }
}

/** Reads the string fields of a Go struct. One that is absent or null is undefined. */
function stringsOf(json: Json | undefined, struct: string): (name: string) => string | undefined {
  const fields = objectFrom(json, `resource.${struct}`);
  return (name) => (fields[name] == null ? undefined : stringFrom(fields[name], 'string', `${struct}.${name}`));
}

function readSelector(json: Json, kind: keyof typeof SELECTOR_WORDS): ResourceSelector {
  const struct = `${kind}Requirement`;
  const { name, namespace: namespaceField } = SELECTOR_WORDS[kind];
  const [apiVersion, selected, matchName, namespace] = ['apiVersion', 'kind', name, namespaceField].map(
    stringsOf(json, struct),
  );
  const written = objectFrom(objectFrom(json).matchLabels, 'map[string]string', `${struct}.matchLabels`);
  const labels = mapValues(written, (value) => stringFrom(value, 'string', `${struct}.matchLabels`));
  return {
    ...(apiVersion && { apiVersion }),
    ...(selected && { kind: selected }),
    ...(matchName ? { matchName } : { matchLabels: Object.keys(labels).length > 0 ? { labels } : {} }),
    ...(namespace && { namespace }),
  };
}

function readCondition(json: Json): { condition: Condition; isForced: boolean } {
  const target = readTarget(json, 'ConditionResource');
  const { condition, force } = objectFrom(json);
  const [type, status, reason, message] = ['type', 'status', 'reason', 'message'].map(
    stringsOf(condition, 'Condition'),
  );
  return {
    isForced: force === true,
    condition: {
      ...(type && { type }),
      status: `STATUS_CONDITION_${status === 'True' ? 'TRUE' : status === 'False' ? 'FALSE' : 'UNKNOWN'}`,
      ...(reason && { reason }),
      ...(message !== undefined && { message }),
      target,
    },
  };
}

function readEvent(json: Json): { type: string; result: Result } {
  const target = readTarget(json, 'CreateEvent');
  const [type = 'Normal', reason, message] = ['type', 'reason', 'message'].map(
    stringsOf(objectFrom(json).event, 'Event'),
  );
  return { type, result: { ...(message && { message }), ...(reason !== undefined && { reason }), target } };
}

function readTarget(json: Json, struct: string): Target {
  return stringsOf(json, struct)('target') === 'CompositeAndClaim' ? 'TARGET_COMPOSITE_AND_CLAIM' : 'TARGET_COMPOSITE';
}

function refuseKind(kind: string): never {
  return refuseOutput(
    `invalid kind ${quoteText(kind)} for apiVersion "${META_API_VERSION}" - must be CompositeConnectionDetails or ExtraResources`,
  );
}
