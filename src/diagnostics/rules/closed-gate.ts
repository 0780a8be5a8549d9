// Code that composes a resource only on a condition which can never hold.
import { conditionOf } from '../../engine/conditions.ts';
import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN } from '../../engine/pipeline/trace.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import type { Write } from '../../functions/inspection.ts';
import { formatFieldPath, setField } from '../../manifests/fieldpath.ts';
import { type JsonObject, own } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { alternativesOf, distinctReads } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { builtinOf, inspected, inspectionOf, inspectorOf } from '../inspect.ts';
import { meantPath } from '../meant-path.ts';
import { declares } from '../mocks/mocked-paths.ts';
import { hasNoConditions } from '../readiness.ts';
import { stepsMissing } from '../shortcut.ts';
import { type Cause, NEVER_CREATED } from './never-created.ts';

/** Code composes a resource only if it finds a field that it never can. */
export function* behindImpossibleRead(live: LiveComposite): Iterable<Diagnostic> {
  const whyAbsent = (path: Path): Cause | undefined => causeOfAbsence(path, live);
  const isImpossible = (path: Path): boolean => whyAbsent(path) !== undefined;
  for (const { [RUN]: run } of stepsMissing(live.lastPass.reconciliation.trace, isImpossible)) {
    for (const { read, seen } of alternativesOf(run, isImpossible)) {
      const gained = gainedIn(seen.writes, inspectionOf(run)?.writes ?? []);
      const found = whyAbsent(read.path);
      if (gained === undefined || found === undefined) continue;
      yield {
        ...NEVER_CREATED,
        message: `Step "${run.step.name}" would compose a ${kindOf(gained.object)} if it found ${found.cause}, so it never does.`,
        fix: found.fix,
        ...locateOrigin(run.step, read.origin),
      };
    }
  }
}

function causeOfAbsence(path: Path, live: LiveComposite): Cause | undefined {
  const [state, section, key, part] = path;
  const { observed } = live.lastPass.reconciliation;
  if (state === 'observed' && section === 'composite' && key === 'resource')
    return undeclared(live, observed?.composite?.resource, path.slice(3), 'the XR') ?? unwritten(live, path.slice(3));
  if (state !== 'observed' || section !== 'resources' || part !== 'resource') return undefined;
  return undeclared(live, own(observed?.resources, String(key))?.resource, path.slice(4), `"${key}"`);
}

function undeclared(
  { world }: LiveComposite,
  object: JsonObject | undefined,
  path: Path,
  owner: string,
): Cause | undefined {
  const schema = object && world.typeOf(object).schema;
  // A CRD in a repository may have been cut down to its spec.
  const isKnown = schema?.properties.has(String(path[0])) === true && path[0] !== 'metadata';
  if (!object || !schema || !isKnown || declares(schema, path)) return undefined;
  const meant = meantPath(schema, path);
  return {
    cause: `${formatFieldPath(path)} of ${owner}, which the schema of ${kindOf(object)} does not declare`,
    fix: meant ? `Did you mean ${formatFieldPath(meant)}?` : 'Correct the path, or declare the field.',
  };
}

const compositionTexts = new WeakMap<JsonObject, string>();

/** A field of the XR's status that the Composition names only where it reads it. */
function unwritten({ lastPass: { input, reconciliation } }: LiveComposite, [section, field]: Path): Cause | undefined {
  if (section !== 'status' || typeof field !== 'string' || field === 'conditions') return undefined;
  const { trace } = reconciliation;
  const isNamedOnce = (text: string): boolean =>
    text.includes(field) && text.indexOf(field) === text.lastIndexOf(field);
  const text = remembered(compositionTexts, input.composition.manifest.object, (object) => JSON.stringify(object.spec));
  if (!isNamedOnce(text) || !trace.every(builtinOf)) return undefined;
  const code = inspected(trace)
    .map(([, seen]) => seen.code)
    .join('\n');
  if (!isNamedOnce(code) || COPIES_FIELDS.test(text + code)) return undefined;
  return {
    cause: `status.${field} of the XR, which no step writes`,
    fix: 'Write that field, or test the observed resource itself.',
  };
}

/** Code or a patch that may write fields without naming them. */
const COPIES_FIELDS = /toYaml|toJson|\*\*|\bstatus *[:=] *[^\s{\\]|\}\}\s*:|FieldPath":"status"/;

/** Code waits for a resource to turn Ready, and its kind has no conditions. */
export function* behindMissingCondition(live: LiveComposite): Iterable<Diagnostic> {
  const isStatusOfMute = ([state, section, key, part, field]: Path): boolean => {
    const isStatus = state === 'observed' && section === 'resources' && part === 'resource' && field === 'status';
    const observed = isStatus ? live.resources.get(String(key))?.observed : undefined;
    return observed !== undefined && hasNoConditions(observed);
  };
  for (const [run, { absent, writes }] of inspected(stepsMissing(live.lastPass.reconciliation.trace, isStatusOfMute))) {
    for (const { path, origin } of distinctReads(absent).filter((read) => isStatusOfMute(read.path))) {
      const request = setField(run.request as JsonObject, path, {
        conditions: [conditionOf('Ready', 'True', 'Available')],
      });
      const gained = gainedIn(inspectorOf(run)?.(request).writes ?? [], writes);
      if (gained === undefined) continue;
      yield {
        ...NEVER_CREATED,
        message: `Step "${run.step.name}" would compose a ${kindOf(gained.object)} once "${path[2]}" is Ready, but that kind has no Ready condition.`,
        fix: 'Test only that it is observed.',
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

function gainedIn(writes: readonly Write[], earlier: readonly Write[]): Write | undefined {
  const known = new Set(earlier.map(({ key }) => key));
  return writes.find(({ key }) => key !== undefined && !known.has(key));
}
