import { Dict } from '../../languages/kcl/runtime/dict.ts';
import { placeIn, Recorder } from '../../languages/kcl/runtime/recorder.ts';
import type { Value } from '../../languages/kcl/runtime/values.ts';
import { locationOf, type Place } from '../../languages/kcl/syntax/source.ts';
import { isObject, type JsonObject, objectAt, own, stringAt } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { AbsentRead, Inspection, Write } from '../inspection.ts';
import type { Origin } from '../origin.ts';
import { fieldAt, walk } from '../paths.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { evaluate, sourceOf } from './evaluate.ts';
import type { Spec } from './input.ts';
import { META_API_VERSION } from './meta.ts';
import { objectsIn } from './objects.ts';
import { optionsFor } from './options.ts';
import { originOf, SOURCE } from './source.ts';
import { Desired, takeKey } from './state.ts';

/** Where each of the program's parameters comes from in the request. */
const PARAMETERS: Readonly<Record<string, Path>> = {
  oxr: ['observed', 'composite', 'resource'],
  dxr: ['desired', 'composite', 'resource'],
  ocds: ['observed', 'resources'],
  dcds: ['desired', 'resources'],
};
const PARTS: Readonly<Record<string, string>> = { Resource: 'resource', ConnectionDetails: 'connectionDetails' };

type Locate = (place: Place | undefined) => Origin;

export function inspect(original: RunFunctionRequest, spec: Spec, host: FunctionHost): Inspection {
  // A miss is traced by the identity of its object, so no two paths may share one.
  const request = JSON.parse(JSON.stringify(original)) as RunFunctionRequest;
  const { composite } = new Desired(request);
  const source = sourceOf(spec, host);
  const recorder = new Recorder();
  const locate: Locate = (place) => (place ? originOf(locationOf(place), spec, source, host) : SOURCE);
  let options: JsonObject = {};
  const watched = (): Omit<Inspection, 'writes'> => ({
    code: [...new Set([...recorder.expressions].filter(isOwnCode).map(({ at }) => at.source))]
      .map(({ text }) => text)
      .join('\n'),
    absent: absentIn(recorder, options, locate),
    lines: () => linesIn(recorder, locate),
  });
  try {
    options = optionsFor(request, spec, composite, host);
    const objects = objectsIn(evaluate(spec, () => options, host, { recorder }));
    const dicts = itemsOf(recorder.output);
    const writes = objects.flatMap((object, index) => {
      const dict = dicts.length === objects.length ? dicts[index] : undefined;
      return writeOf(object, spec, composite, (path) => locate(dict && placeIn(dict, path))) ?? [];
    });
    return { ...watched(), writes };
  } catch (error) {
    if (!(error instanceof Fatal || error instanceof UnsupportedError)) throw error;
    const failure = { message: error.message, origin: error instanceof Fatal ? error.origin : SOURCE };
    return { ...watched(), writes: [], failure };
  }
}

/** A dependency's files are named `module:path`. */
const isOwnCode = ({ at }: { readonly at: Place }): boolean => !at.source.file.includes(':');

function itemsOf(output: Value): Dict[] {
  const items = (output instanceof Dict ? output.get('items') : undefined) ?? output;
  return (Array.isArray(items) ? items : [items]).filter((item) => item instanceof Dict);
}

function writeOf(
  object: JsonObject,
  { target }: Spec,
  composite: JsonObject,
  origin: Write['originOf'],
): Write | undefined {
  const isPatch = target === 'XR' || target === 'PatchDesired' || target === 'PatchResources';
  const goesByKind = !isPatch && target !== 'Resources';
  if (goesByKind && object.apiVersion === META_API_VERSION) return undefined;
  const isComposite =
    target === 'XR' ||
    (goesByKind && ['apiVersion', 'kind'].every((field) => stringAt(object, field) === composite[field]));
  return {
    key: isComposite ? undefined : takeKey(object).key,
    via: 'kcl',
    replaces: !isPatch && !isComposite,
    object,
    sets: (path) => fieldAt(object, path) !== undefined,
    originOf: origin,
  };
}

function absentIn({ misses }: Recorder, options: JsonObject, locate: Locate): AbsentRead[] {
  if (misses.length === 0) return [];
  const paths = new Map<JsonObject, Path>();
  for (const name of Object.keys(PARAMETERS)) {
    for (const [path, value] of walk(objectAt(options, 'params', name) ?? null, [name]))
      if (isObject(value)) paths.set(value, path);
  }
  return misses.flatMap(({ object, key, at }) => {
    const path = paths.get(object);
    return path ? [{ path: inRequest([...path, key]), origin: locate(at) }] : [];
  });
}

function inRequest([parameter, ...rest]: Path): Path {
  const isKeyed = parameter === 'ocds' || parameter === 'dcds';
  const within = rest.map((segment, index) =>
    isKeyed && index === 1 ? (own(PARTS, String(segment)) ?? segment) : segment,
  );
  return [...(own(PARAMETERS, String(parameter)) ?? []), ...within];
}

function linesIn(recorder: Recorder, locate: Locate): ReturnType<Inspection['lines']> {
  const lines = new Map<string, { readonly origin: Origin; ran: boolean }>();
  for (const node of [...recorder.expressions].filter(isOwnCode)) {
    const { file, line } = locationOf(node.at);
    const entry = remembered(lines, `${line} ${file}`, () => ({ origin: locate(node.at), ran: false }));
    entry.ran ||= recorder.hasRun(node);
  }
  return [...lines.values()].filter(({ origin }) => origin.position);
}
