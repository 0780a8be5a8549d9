// What a check makes up, or cannot know, must not be taken for the user's mistake.
import type { LiveComposite } from '../engine/settle/live.ts';
import { MOCK_PREFIX } from '../engine/settle/mock-provider.ts';
import { RUN } from '../engine/trace.ts';
import { startsWith } from '../functions/paths.ts';
import { own, without } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import { asideOf, inspected } from './inspect.ts';
import { mockedPaths } from './mocks/mocked-paths.ts';
import { patchesOf } from './patches.ts';
import type { RenderEvidence } from './rule.ts';
import { stepsMissing } from './shortcut.ts';

/** Whether some text stands as it is in the XR, the Composition or a step's code. */
export function isWritten({ input, reconciliation: { trace } }: RenderEvidence, text: string): boolean {
  const documents = [without(input.composite, 'status'), input.composition.manifest.object];
  return JSON.stringify(documents).includes(text) || inspected(trace).some(([, { code }]) => code.includes(text));
}

/** Whether a value may come from the mock provider, or from a stand-in for an object that the repository lacks. */
export function mayBeMadeUp(evidence: RenderEvidence, text: string): boolean {
  const isSuspect = text.includes(MOCK_PREFIX) || evidence.reconciliation.trace.some(({ unmet }) => unmet);
  return isSuspect && !isWritten(evidence, text);
}

export const isInXrStatus = (path: Path): boolean => startsWith(path, ['observed', 'composite', 'resource', 'status']);

/** Whether a real provider might lead some steps to resources or labels that they lack with the mock one. */
export function mayGrow(live: LiveComposite, trace = live.lastPass.reconciliation.trace): boolean {
  const { result } = live.lastPass.reconciliation;
  const isMocked = mockedPaths(live);
  const mayCome = (path: Path): boolean => isMocked(path) || isInXrStatus(path);
  return (
    trace.some(({ [RUN]: run }) => asideOf(run, 'delays')?.delays.some(({ keys }) => keys.length > 0)) ||
    trace.some(({ notes }) => notes.some((note) => 'holds' in note && !note.holds && /status/.test(note.expression))) ||
    inspected(stepsMissing(trace, mayCome)).some(
      ([, seen]) =>
        seen.absent.some(({ path }) => mayCome(path)) &&
        !seen.isOfPatches &&
        seen.coverage().lines.some(({ ran }) => !ran),
    ) ||
    patchesOf(live.lastPass).some(
      ({ write: { key }, patch }) =>
        key !== undefined &&
        (own(result?.resources, key) === undefined || patch.target.some((field) => /labels$/i.test(String(field)))) &&
        patch.reads.some(
          ({ path, value }) => value === undefined && (patch.from !== 'composite' || path[0] === 'status'),
        ),
    )
  );
}
