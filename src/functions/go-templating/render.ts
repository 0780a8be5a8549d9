import { GoError } from '../../languages/go/errors.ts';
import type { StringMap } from '../../languages/go/value.ts';
import { TemplateError, UnsupportedTemplateError } from '../../languages/gotemplate/errors.ts';
import { type MissingKey, readOptions } from '../../languages/gotemplate/runtime/options.ts';
import type { Recorder } from '../../languages/gotemplate/runtime/recorder.ts';
import type { Route } from '../../languages/gotemplate/runtime/run.ts';
import { WatchedMap } from '../../languages/gotemplate/runtime/watched-map.ts';
import type { Template } from '../../languages/gotemplate/template.ts';
import { type JsonObject, own } from '../../manifests/json.ts';
import type { Path, Position } from '../../support/location.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { missesChange } from '../releases/missed-change.ts';
import type { Defaults } from './defaults.ts';
import type { Input } from './input.ts';
import { explainUndefined, namesMissingFrom, requestAsRead } from './older-releases.ts';
import { originAt, type TemplateSource } from './source.ts';
import { compileTemplate, functionNames } from './template-functions.ts';

/** What an ordinary run fills in as it goes, for its `Summary`. */
export interface Tally {
  usesChance: boolean;
  usesMapOrder: boolean;
  readonly absent: Path[];
}

export interface Rendering {
  readonly request: RunFunctionRequest;
  readonly host: FunctionHost;
  readonly input: Input;
  readonly defaults: Defaults;
  readonly source: TemplateSource;
  readonly tally?: Tally;
}

/** Spares a step that runs again even the look-up by text. */
const lastCompiled = new WeakMap<
  Input,
  { readonly text: string; readonly pinned: string | undefined; readonly template: Template }
>();

/** Runs a step's template on the request, and returns the bytes that it writes. Throws a `Fatal`. */
export function render(rendering: Rendering, recorder?: Recorder): string {
  const { request, host, input, defaults, source, tally } = rendering;
  const template = locatingErrors(rendering, 'invalid function input: cannot parse the provided templates', () =>
    templateOf(input, source, host),
  );
  const route: Route = new Map();
  const settings = {
    missingKey: missingKeyOf(input, defaults, host),
    seed: host.seed,
    now: host.now,
    rotatesMaps: host.rotatesMaps,
    onMapOrder: tally && (() => (tally.usesMapOrder = true)),
    onChance: tally && (() => (tally.usesChance = true)),
    lacks:
      host.pinned === undefined
        ? undefined
        : (feature: string, position: Position): boolean =>
            missesChange(
              host,
              own(goTemplating.changes, feature),
              originAt(source, position),
              feature === 'rangeOverInteger',
            ),
    onShortDig: (key: string, position: Position): void =>
      host.note({ kind: 'short-dig', key, origin: originAt(source, position) }),
    recorder,
    route,
  };
  const bytes = locatingErrors(rendering, 'cannot execute template', () =>
    template.render(dataOf(requestAsRead(request, source, host), recorder, tally), settings),
  );
  host.note({ kind: 'route', code: source, route: () => [...route].join(' ') });
  return bytes;
}

function templateOf(input: Input, { text }: TemplateSource, { pinned }: FunctionHost): Template {
  const last = lastCompiled.get(input);
  if (last?.text === text && last.pinned === pinned) return last.template;
  const template = compileTemplate(text, input.delims, namesMissingFrom(pinned));
  lastCompiled.set(input, { text, pinned, template });
  return template;
}

function missingKeyOf({ options }: Input, defaults: Defaults, host: FunctionHost): MissingKey {
  if (!options && defaults.options.length > 0 && missesChange(host, goTemplating.changes.defaultOptions, { path: [] }))
    return readOptions([]);
  try {
    return readOptions(options ?? defaults.options);
  } catch (error) {
    if (!(error instanceof GoError)) throw error;
    throw new Fatal(`cannot apply template options: ${error.message}`, { path: options ? ['options'] : [] });
  }
}

/** Required resources also go by their older name, unless the request uses that too. */
function dataOf(request: RunFunctionRequest, recorder: Recorder | undefined, tally: Tally | undefined): StringMap {
  const data =
    recorder?.watch(request as JsonObject) ??
    new WatchedMap(request as JsonObject, [], (path) => tally?.absent.push(path));
  const required = request.extraResources ? undefined : data.get('requiredResources');
  if (required) data.set('extraResources', required);
  return data;
}

function locatingErrors<Result>({ source, host }: Rendering, activity: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError) {
      const origin = originAt(source, error.position);
      explainUndefined(error.message, origin, host);
      host.note({
        kind: 'faulty-code',
        language: 'template',
        text: source.text,
        position: error.position,
        originAt: (position) => originAt(source, position),
        names: functionNames,
        calls: () => error.calls.slice(0, 2).map((describe) => describe()),
      });
      throw new Fatal(`${activity}: ${error.message}`, origin, error.quoted);
    }
    if (error instanceof UnsupportedTemplateError)
      host.note({ kind: 'failure', origin: originAt(source, error.position) });
    throw error;
  }
}
