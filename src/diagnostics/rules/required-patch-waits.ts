import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import type { PatchRead, PatchRun } from '../../functions/inspection.ts';
import { isNativeInput } from '../../functions/native-input.ts';
import { pathOf, startsWith } from '../../functions/paths.ts';
import { lacks } from '../../functions/releases/history.ts';
import { patchAndTransform } from '../../functions/releases/patch-and-transform.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { listAt, own, stringAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { builtinOf, inspected, inspectionOf } from '../inspect.ts';
import { isPatchStep } from '../patches.ts';
import type { RenderEvidence } from '../rule.ts';

interface Wait {
  readonly run: StepRun;
  readonly key: string;
  readonly patch: PatchRun;
  readonly read: PatchRead;
}

/** A required patch holds a new resource back until its source exists, which is for ever if that is in the XR's spec. */
export function* requiredPatchWaits(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const { run, key, patch, read } of waitsIn(evidence, /: spec\b/)) {
    if (patch.from !== 'composite' || read.path[0] !== 'spec') continue;
    yield {
      code: 'patch-source-missing',
      severity: 'warning',
      // A check runs an XR both as it exists and as a new one, and this has to hold for both.
      message: `A required patch of "${key}" reads ${formatFieldPath(read.path)}, which the XR does not set. A new XR never gets "${key}". Where it exists, ${fateOfExisting(run)}.`,
      fix: 'Set the field, give it a default in the XRD, or make the patch optional.',
      ...locateOrigin(run.step, read.origin),
    };
  }
}

function fateOfExisting({ step, pinned }: StepRun): string {
  if (isNativeInput(step.input)) return 'it is no longer updated';
  const isEarly = lacks(pinned, patchAndTransform.changes.patchesInOrder);
  return isEarly ? 'this release of the function has it deleted' : 'it is applied without that patch';
}

/** The same for a source that might have come later, once the XR has settled without it. */
export function* requiredPatchWaitsForEver({ lastPass }: LiveComposite): Iterable<Diagnostic> {
  const { trace, result } = lastPass.reconciliation;
  for (const wait of waitsIn(lastPass, /./)) {
    const { run, key, patch, read } = wait;
    const isOfXr = patch.from === 'composite';
    if (own(result?.resources, key) || (isOfXr && read.path[0] === 'spec')) continue;
    if (!trace.every(builtinOf) || (!isOfXr && trace.some(({ unmet }) => unmet)) || mayBeWritten(wait, lastPass))
      continue;
    yield {
      code: 'never-created',
      severity: 'warning',
      message: `"${key}" is never created, because a required patch reads ${formatFieldPath(read.path)} of the ${isOfXr ? 'XR' : 'environment'}, which nothing sets before "${key}" exists.`,
      fix: 'Correct the path, write the field from another resource, or make the patch optional.',
      ...locateOrigin(run.step, read.origin),
    };
  }
}

/** Whether some code, or a patch that does not read the waiting resource, could write the field with a real provider. */
function mayBeWritten({ key, read: { path } }: Wait, { reconciliation: { trace } }: RenderEvidence): boolean {
  if (inspected(trace).some(([, { code }]) => /status|context/i.test(code))) return true;
  const inputs = trace.filter(isPatchStep).map(({ [RUN]: { step } }) => step.input);
  const holders = inputs.flatMap((input) => [
    ...listAt(input, 'resources').filter((template) => stringAt(template, 'name') !== key),
    ...listAt(input, 'patchSets'),
  ]);
  const patches = [
    ...holders.flatMap((holder) => listAt(holder, 'patches')).filter((patch) => /To[CE]/.test(stringAt(patch, 'type'))),
    ...inputs.flatMap((input) => listAt(input, 'environment', 'patches')),
  ];
  return patches
    .map((patch) => pathOf(stringAt(patch, 'toFieldPath') || stringAt(patch, 'fromFieldPath')))
    .some((target) => startsWith(path, target) || startsWith(target, path));
}

/** `words` are in the warning of each wait that matters, which spares the other steps an inspection. */
function* waitsIn({ reconciliation }: RenderEvidence, words: RegExp): Iterable<Wait> {
  for (const { notes, [RUN]: run } of reconciliation.trace) {
    if (!notes.some((note) => note.kind === 'warning' && note.notFound && words.test(note.message))) continue;
    for (const { key, patch } of inspectionOf(run)?.writes ?? []) {
      const read = patch?.isRequired ? patch.reads.find(({ value }) => value === undefined) : undefined;
      if (key !== undefined && patch && read) yield { run, key, patch, read };
    }
  }
}
