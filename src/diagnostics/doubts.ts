// What a check makes up, or cannot know, must not be taken for the user's mistake.

import { RUN, type StepRun } from '../engine/pipeline/trace.ts';
import type { LiveComposite } from '../engine/settle/live.ts';
import type { Inspection } from '../functions/inspection.ts';
import { startsWith } from '../functions/paths.ts';
import { type Json, jsonEqual, objectAt, own, without } from '../manifests/json.ts';
import { MOCK_PREFIX } from '../providers/values.ts';
import type { Path } from '../support/location.ts';
import { AbsenceProbe, STAND_IN } from './absent.ts';
import { asideOf, inspected, inspectionOf } from './inspect.ts';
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
    stepsMissing(trace, mayCome).some(({ [RUN]: run }) => codeMayGrow(run, mayCome)) ||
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

const COMPARED_TEXT = /(?:==|!=|\b(?:eq|ne|in|has\w*|contains)\b)[^"\n]*"([^"\n]+)"/g;
const MOST_VALUES = 16;

/** Tries the usual values, and those that the code compares anything with, in the place of all that may yet come. */
function codeMayGrow(run: StepRun, mayCome: (path: Path) => boolean): boolean {
  const seen = inspectionOf(run);
  if (seen === undefined || !seen.absent.some(({ path }) => mayCome(path))) return false;
  const compared = new Set([...seen.code.matchAll(COMPARED_TEXT)].map(([, text = '']) => text));
  const labelsIn = ({ writes }: Inspection): Json =>
    writes.flatMap(({ key, object }) =>
      key === undefined ? [] : [[key, objectAt(object, 'metadata', 'labels') ?? null]],
    );
  return [STAND_IN, true, 1, [STAND_IN], ...[...compared].slice(0, MOST_VALUES)].some((value) => {
    const other = AbsenceProbe.of(run, mayCome)?.withAll(value);
    return other !== undefined && !jsonEqual(labelsIn(other), labelsIn(seen));
  });
}
