import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN } from '../../engine/pipeline/trace.ts';
import type { LiveComposite, LiveResource } from '../../engine/settle/live.ts';
import { reportsConditions } from '../../engine/settle/mock-provider.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { AbsentRead } from '../../functions/inspection.ts';
import { pathOf } from '../../functions/paths.ts';
import { type Json, type JsonObject, listAt, objectAt, own, stringAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import { isSameLine } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { builtinOf, inspected, inspectionOf } from '../inspect.ts';
import { declares } from '../mocks/mocked-paths.ts';
import { patchTemplatesOf } from '../patches.ts';
import { finalDesired } from '../resources.ts';
import { stepsMissing } from '../shortcut.ts';

const MISSING = { code: 'connection-key-missing', severity: 'warning' } as const;
const WRITES_NO_SECRET =
  'has no writeConnectionSecretToRef, and Crossplane reads connection details only from that Secret';
const ADD_SECRET = 'Give the resource a spec.writeConnectionSecretToRef.';

const writesSecret = (object: JsonObject): boolean =>
  objectAt(object, 'spec', 'writeConnectionSecretToRef') !== undefined;

/** Whether a resource certainly gives Crossplane no connection details. */
function isMute({ observed, nested }: LiveResource): boolean {
  const spec = objectAt(observed, 'spec') ?? {};
  const ofNested = objectAt(nested?.lastPass.input.composition.manifest.object, 'spec');
  // Crossplane v1 also read them from an external secret store.
  if (writesSecret(observed) || spec.publishConnectionDetailsTo || ofNested?.publishConnectionDetailsWithStoreConfigRef)
    return false;
  // Any other kind may be an XR whose Composition, which is elsewhere, gives it a Secret.
  return nested !== undefined || 'forProvider' in spec || 'providerConfigRef' in spec || !reportsConditions(observed);
}

/** A claim's Secret is a copy of its XR's, and that XR writes none. */
export function* claimSecretNotWritten({ given, live }: Settlement): Iterable<Diagnostic> {
  const { input, reconciliation } = live.lastPass;
  if (!given.isClaim || !reconciliation.observed || !reconciliation.result) return;
  if (!writesSecret(given.manifest.object) || writesSecret(live.object)) return;
  yield {
    ...MISSING,
    message: "The claim's connection Secret is never written, because its XR has none to copy.",
    fix: 'Set spec.writeConnectionSecretsToNamespace in the Composition.',
    ...locate(input.composition.manifest, ['spec']),
  };
}

/** A connection detail is asked for, and can never have a value. */
export function* connectionKeyMissing(live: LiveComposite): Iterable<Diagnostic> {
  yield* [...ofPatches(live), ...ofCode(live), ...(writesSecret(live.object) ? ofDefinition(live) : [])];
}

function* ofPatches({ object, resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  for (const { run, key, template, path } of patchTemplatesOf(lastPass.reconciliation.trace)) {
    const resource = resources.get(key);
    for (const [index, detail] of listAt(template, 'connectionDetails').entries()) {
      const found = resource && whyAbsent(detail, resource);
      const name = stringAt(detail, 'name');
      // Another resource may give a detail of the same name.
      if (!found || own(finalDesired(lastPass)?.composite?.connectionDetails, name) !== undefined) continue;
      // Patches often take a resource's Secret from the XR's, and this XR asks for none.
      const patches = [template, ...listAt(run.step.input, 'patchSets')].map((holder) => listAt(holder, 'patches'));
      if (!writesSecret(object) && JSON.stringify(patches).includes('writeConnectionSecretToRef')) continue;
      yield {
        ...MISSING,
        message: `The connection detail "${name}" is never published, because "${key}" ${found.cause}.`,
        fix: found.fix,
        ...run.step.locate([...path, 'connectionDetails', index]),
      };
    }
  }
}

function whyAbsent(detail: Json, resource: LiveResource): { cause: string; fix: string } | undefined {
  const { observed, schema, nested } = resource;
  const type = stringAt(detail, 'type');
  if (type === 'FromFieldPath') {
    const fieldPath = stringAt(detail, 'fromFieldPath');
    const path = pathOf(fieldPath);
    if (!schema || path[0] === 'metadata' || declares(schema, path)) return undefined;
    return { cause: `is a ${kindOf(observed)}, whose schema has no ${fieldPath}`, fix: 'Correct the path.' };
  }
  if (type !== 'FromConnectionSecretKey') return undefined;
  if (isMute(resource)) return { cause: WRITES_NO_SECRET, fix: ADD_SECRET };
  const wanted = stringAt(detail, 'fromConnectionSecretKey');
  const { secretKeys = [] } = nested?.lastPass.input ?? {};
  if (secretKeys.length === 0 || secretKeys.includes(wanted)) return undefined;
  return {
    cause: `is an XR whose connectionSecretKeys do not list "${wanted}"`,
    fix: `It publishes ${listed(secretKeys, secretKeys.length)}.`,
  };
}

function* ofCode({ resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  const isInVain = ([state, section, key, part]: Path): boolean => {
    const resource = state === 'observed' && section === 'resources' ? resources.get(String(key)) : undefined;
    return part === 'connectionDetails' && resource !== undefined && isMute(resource);
  };
  for (const [run, { absent }] of inspected(stepsMissing(lastPass.reconciliation.trace, isInVain))) {
    const reads = absent.filter(({ path }) => isInVain(path));
    // A loop over all resources is bound to meet some that have none.
    const isInLoop = (read: AbsentRead): boolean =>
      reads.some((other) => other.path[2] !== read.path[2] && isSameLine(other.origin, read.origin));
    for (const { path, origin } of reads.filter((read) => !isInLoop(read))) {
      yield {
        ...MISSING,
        message: `Step "${run.step.name}" never finds the connection details of "${path[2]}", because that ${WRITES_NO_SECRET}.`,
        fix: ADD_SECRET,
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

/** Code that takes all of a resource's details need not spell one out. */
const TAKES_ANY_KEY = /(?<!Composite)connectionDetails\b(?!\??\.\w|["')\]?]*[ []+["'])/i;

/** The XRD promises a key that the Composition does not so much as mention. */
function* ofDefinition({ lastPass }: LiveComposite): Iterable<Diagnostic> {
  const { input, reconciliation } = lastPass;
  const details = finalDesired(lastPass)?.composite?.connectionDetails ?? {};
  const { secretKeys = [] } = input;
  // A key that is filtered out is the likelier mistake, and has a diagnostic of its own.
  if (Object.keys(details).some((key) => !secretKeys.includes(key)) || !reconciliation.trace.every(builtinOf)) return;
  const declared = patchTemplatesOf(reconciliation.trace).flatMap(({ template }) =>
    listAt(template, 'connectionDetails').map((detail) => stringAt(detail, 'name')),
  );
  const lacking = secretKeys.filter((key) => !Object.hasOwn(details, key) && !declared.includes(key));
  if (lacking.length === 0) return;
  const code = reconciliation.trace.map(({ [RUN]: run }) => inspectionOf(run)?.code ?? '').join('\n');
  const unmentioned = TAKES_ANY_KEY.test(code) ? [] : lacking.filter((key) => !code.includes(key));
  if (unmentioned.length === 0) return;
  yield {
    ...MISSING,
    message: `The XRD's connectionSecretKeys list ${listed(unmentioned.map((key) => `"${key}"`))}, which this Composition never publishes.`,
    fix: 'Add each as a connection detail, or take it off the list.',
    ...locate(input.composition.manifest),
  };
}
