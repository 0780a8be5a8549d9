import { RUN } from '../../engine/pipeline/trace.ts';
import { walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  objectAt,
  stringAt,
  withValueAt,
} from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import { wrappedManifest } from '../../providers/wrapped.ts';
import { shortDig } from '../advice/short-dig.ts';
import { PRINTED_RESULT } from '../advice/template-output.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { isWritten, mayBeMadeUp } from '../doubts.ts';
import { builtinOf, inspectorOf, locateField } from '../inspect.ts';
import { describeTarget } from '../patches.ts';
import { allAsked, finalDesired } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsWhere } from '../shortcut.ts';

interface Garbling {
  /** The group `value` is what was printed, which no message quotes: it may be a secret, and differs from XR to XR. */
  readonly pattern: RegExp;
  describe(match: RegExpExecArray): string;
  fix(match: RegExpExecArray): string;
}

const WHOLE_NUMBER =
  'In a pipeline, patches read numbers as floats, as do fromJson and the "f" functions of a template. Convert it to int64 first, or format it with %.0f.';

// A later transform may have changed the case.
const GARBLINGS: readonly Garbling[] = [
  {
    pattern: /%!(.)\(([\w.[\]{}* ]+)=(?<value>[^)]*)\)/,
    describe: ([, verb, type]) => `the text "%!${verb}(${type}=…)", because %${verb} does not fit a value of that type`,
    fix: ([, , type = '']) => (/float/i.test(type) ? WHOLE_NUMBER : 'Use %v, or convert the value first.'),
  },
  {
    pattern: /%!(.?)\((MISSING|BADINDEX|NOVERB|BADWIDTH|BADPREC)\)/i,
    describe: ([text]) => `the text "${text}", because a % in its format has no value`,
    fix: () => 'Give each verb a value, and write %% for a percent sign.',
  },
  {
    pattern: /%!\(EXTRA /i,
    describe: () => 'the text "%!(EXTRA …)", because its format has fewer verbs than values',
    fix: () => 'Give each value a verb, such as %s.',
  },
  {
    // Base64 can hold "1e+06" by chance, but not at the start of a word or after a decimal point.
    pattern: /(?<value>(?:\d\.\d+|(?<![a-z\d+])\d)e\+(?:0[6-9]|1\d|20))(?!\d)/i,
    describe: () => 'a number in exponent form, as in "1e+06", because Go prints a float of a million or more that way',
    fix: () => WHOLE_NUMBER,
  },
  {
    pattern: /(?<![a-zA-Z_.])map\[(?<value>[\w./-]+:[^\]]*)\]/,
    describe: () => 'the text "map[…]", because Go prints a map that way',
    fix: ({ index }) =>
      `Write it with toJson or toYaml, or in a patch with the conversion ToJson.${index > 0 ? ` ${PRINTED_RESULT}` : ''}`,
  },
];

const MAY_BE_GARBLED = /%!|\d[eE]\+\d|map\[/;

/** Go's complaint about a format, or its way of printing a float or a map, ends up in a value. */
export function* garbledFormat(evidence: RenderEvidence): Iterable<Diagnostic> {
  const { trace } = evidence.reconciliation;
  const { resource, connectionDetails } = finalDesired(evidence)?.composite ?? {};
  const ofXr = { status: resource?.status ?? null, connectionDetails: decoded(connectionDetails) };
  const formats = stepsWhere(trace, (summary) => summary.mayBeGarbled?.() === true).some(
    (record) => inspectorOf(record[RUN]) !== undefined || builtinOf(record) === undefined,
  );
  // Base64 hides it from a step's summary.
  const suspects = formats
    ? allAsked(evidence)
    : allAsked(evidence).filter(([, resource]) => withPlainData(resource) !== resource);
  for (const [key, written] of [...suspects, [undefined, ofXr] as const]) {
    const object = withPlainData(written);
    for (const [path, value] of mayBeGarbled(object) ? walk(object) : []) {
      const found = typeof value === 'string' ? garblingOf(value, evidence) : undefined;
      if (found === undefined) continue;
      const dig = found.what.includes('map[') ? trace.map(({ [RUN]: run }) => shortDig(run)).find(Boolean) : undefined;
      yield {
        code: 'garbled-format',
        severity: 'warning',
        message: `${formatFieldPath(path)} of ${describeTarget(key)} gets ${found.what}.`,
        fix: dig?.fix ?? found.fix,
        ...(dig?.location ?? locateField(trace, key, path) ?? locate(evidence.input.composition.manifest)),
      };
    }
  }
}

/** Every reconcile pays for this, so it builds no paths. */
function mayBeGarbled(value: Json | undefined): boolean {
  if (typeof value === 'string') return MAY_BE_GARBLED.test(value);
  if (isList(value)) return value.some(mayBeGarbled);
  if (isObject(value)) for (const field in value) if (mayBeGarbled(value[field])) return true;
  return false;
}

/** For a Secret, or a provider-kubernetes Object that holds one. */
function withPlainData(object: JsonObject): JsonObject {
  if (kindOf(object) === 'Secret') return { ...object, data: decoded(objectAt(object, 'data')) };
  const wrapped = kindOf(object) === 'Object' ? wrappedManifest(object) : undefined;
  return wrapped?.kind === 'Secret'
    ? withValueAt(object, ['spec', 'forProvider', 'manifest'], withPlainData(wrapped))
    : object;
}

function decoded(data: JsonObject = {}): JsonObject {
  return mapValues(data, (_, name) => Buffer.from(stringAt(data, name), 'base64').toString());
}

function garblingOf(text: string, evidence: RenderEvidence): { what: string; fix: string } | undefined {
  for (const garbling of GARBLINGS) {
    const match = garbling.pattern.exec(text);
    if (match === null || isGiven(evidence, match[0])) continue;
    // A made-up value is text, where the real one may be the number that the format expects.
    if (match[2] === 'string' && mayBeMadeUp(evidence, match.groups?.value ?? '')) continue;
    return { what: garbling.describe(match), fix: garbling.fix(match) };
  }
  return undefined;
}

/** Whether the text is only passed on, from the user's own files. */
function isGiven(evidence: RenderEvidence, text: string): boolean {
  const fetched = evidence.reconciliation.trace.map(({ [RUN]: { request } }) => [
    request.requiredResources,
    request.extraResources,
  ]);
  return isWritten(evidence, text) || JSON.stringify([evidence.input.context, fetched]).includes(text);
}
