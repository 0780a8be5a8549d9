import { META_API_VERSION as KCL_API_VERSION } from '../../functions/kcl/api-version.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isObject, type JsonObject, listAt, objectAt, own, stringAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { instructionsOf } from '../instructions.ts';
import type { RenderEvidence } from '../rule.ts';
import { IGNORED_INPUT } from './ignored-input.ts';

interface Ignored {
  readonly path: Path;
  /** Ends the message. */
  readonly why: string;
  readonly fix: string;
}

const CONDITION_FIELDS = ['type', 'status', 'reason', 'message', 'lastTransitionTime', 'observedGeneration'];
const TARGETS = ['', 'Composite', 'CompositeAndClaim'];

/** A template or a KCL program writes one of its function's own kinds, with a field that the function does not read. */
export function* ignoredInstructionField(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const instruction of instructionsOf(evidence)) {
    const { run, object } = instruction;
    for (const { path, why, fix } of [
      ...inRequirements(object),
      ...inReports(object),
      ...inConnectionDetails(object),
    ]) {
      yield {
        ...IGNORED_INPUT,
        message: `Step "${run.step.name}" ignores ${formatFieldPath(path)} of its ${kindOf(object)}${why}.`,
        fix,
        ...instruction.locate(path),
      };
    }
  }
}

function* inRequirements(object: JsonObject): Iterable<Ignored> {
  const isKcl = object.apiVersion === KCL_API_VERSION;
  const name = object.kind === 'RequiredResources' ? 'name' : 'matchName';
  const namespace = isKcl && object.kind === 'ExtraResources' ? 'matchNamespace' : 'namespace';
  for (const [key, requirement] of Object.entries(objectAt(object, 'requirements') ?? {})) {
    if (!isObject(requirement)) continue;
    const at = ['requirements', key];
    yield* unknownIn(requirement, at, ['apiVersion', 'kind', name, 'matchLabels', namespace]);
    if (requirement[name] && Object.keys(objectAt(requirement, 'matchLabels') ?? {}).length > 0)
      yield { path: [...at, 'matchLabels'], why: `, because it has a ${name}`, fix: 'Keep one of the two.' };
    if (!isKcl && requirement.namespace && !requirement[name]) {
      yield {
        path: [...at, 'namespace'],
        why: ', because it has no matchName. It finds the resources of every namespace',
        fix: "Compare each resource's namespace in the template, or fetch them with function-extra-resources.",
      };
    }
  }
}

/** Conditions and events. */
function* inReports(object: JsonObject): Iterable<Ignored> {
  const isKcl = object.apiVersion === KCL_API_VERSION;
  const list = object.kind === 'Events' ? 'events' : 'conditions';
  const fields = isKcl ? (list === 'events' ? ['event'] : ['condition', 'force']) : CONDITION_FIELDS;
  for (const [index, item] of listAt(object, list).entries()) {
    if (!isObject(item)) continue;
    yield* unknownIn(item, [list, index], [...fields, 'target']);
    if (TARGETS.includes(stringAt(item, 'target'))) continue;
    yield {
      path: [list, index, 'target'],
      why: ', because it knows no such target. Only the XR gets it',
      fix: 'Write Composite or CompositeAndClaim.',
    };
  }
}

function* inConnectionDetails(object: JsonObject): Iterable<Ignored> {
  if (object.kind === 'CompositeConnectionDetails')
    yield* unknownIn(object, [], ['apiVersion', 'kind', 'metadata', 'data']);
}

function* unknownIn(object: JsonObject, at: Path, known: readonly string[]): Iterable<Ignored> {
  for (const field of Object.keys(object)) {
    if (known.includes(field) || own(object, field) === null) continue;
    const fix = `The fields that it reads there are ${listed(known, known.length)}.`;
    yield { path: [...at, field], why: ', because it knows no such field', fix };
  }
}
