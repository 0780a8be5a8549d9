import type { JsonObject } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import type { FunctionHost, MissedChange } from '../function.ts';
import { type Decoded, decodeAfresh, decodeInput, type FieldReader, type InputShape } from '../input.ts';
import { type History, lacks } from './history.ts';

interface Reading {
  readonly decoded: Decoded<unknown>;
  readonly missed: readonly MissedChange[];
}

/** By the input as the newest release reads it, and then by the pinned release. */
const readings = new WeakMap<Decoded<unknown>, Map<string, Reading>>();

/** `decodeInput` for the pinned release, to which later fields are unknown. */
export function decodeAsPinned<T>(
  shape: InputShape<T>,
  input: JsonObject | undefined,
  history: History,
  host: FunctionHost,
): Decoded<T> {
  const newest = decodeInput(shape, input);
  const { pinned } = host;
  if (pinned === undefined || input === undefined) return newest;
  const byRelease = remembered(readings, newest, () => new Map<string, Reading>());
  const { decoded, missed } = remembered(byRelease, pinned, () => {
    const found: MissedChange[] = [];
    const older = decodeAfresh(shape, input, readerOf(history, pinned, found));
    return { decoded: found.length === 0 ? newest : older, missed: found };
  });
  for (const note of missed) host.note(note);
  return decoded as Decoded<T>;
}

/** Adds to `missed` each field that it treats otherwise than the newest release does. */
function readerOf({ changes }: History, pinned: string, missed: MissedChange[]): FieldReader {
  const later = Object.values(changes).filter((change) => lacks(pinned, change));
  const strictness = later.find((change) => change === changes.strictInput);
  return (goType, path, isDeclared) => {
    const name = String(path.at(-1));
    const field = `${goType.slice(goType.indexOf('.') + 1)}.${name}`;
    const change = isDeclared ? later.find(({ fields }) => fields?.includes(field)) : strictness;
    if (change === undefined) return isDeclared ? 'read' : 'refuse';
    missed.push({
      kind: 'missed-change',
      change,
      origin: { path },
      isFatal: !strictness,
      ...(!isDeclared && { ignored: name }),
    });
    return strictness ? 'ignore' : 'refuse';
  };
}
