import { GoError } from '../../languages/go/errors.ts';
import type { StringMap } from '../../languages/go/value.ts';
import { TemplateError, UnsupportedTemplateError } from '../../languages/gotemplate/errors.ts';
import { type MissingKey, readOptions } from '../../languages/gotemplate/runtime/options.ts';
import { Reads } from '../../languages/gotemplate/runtime/reads.ts';
import type { Recorder } from '../../languages/gotemplate/runtime/recorder.ts';
import { WatchedMap } from '../../languages/gotemplate/runtime/watched-map.ts';
import type { Template } from '../../languages/gotemplate/template.ts';
import { type JsonObject, own } from '../../manifests/json.ts';
import type { Position } from '../../support/location.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { missesChange } from '../releases/missed-change.ts';
import type { Defaults } from './defaults.ts';
import { EarlierRuns } from './earlier-runs.ts';
import type { Input } from './input.ts';
import { explainUndefined, namesMissingFrom, requestAsRead } from './older-releases.ts';
import { Output, type Tally } from './output.ts';
import { originAt, type TemplateSource } from './source.ts';
import { compileTemplate, functionNames } from './template-functions.ts';

export interface Rendering {
  readonly request: RunFunctionRequest;
  readonly host: FunctionHost;
  readonly input: Input;
  readonly defaults: Defaults;
  readonly source: TemplateSource;
}

/** Spares a step that runs again even the look-up by text. */
const lastCompiled = new WeakMap<
  Input,
  { readonly text: string; readonly pinned: string | undefined; readonly template: Template }
>();

/** Runs a step's template on the request, unless an earlier run tells what it writes. Throws a `Fatal`. */
export function render(rendering: Rendering, recorder?: Recorder): Output {
  const { request, host, input, defaults, source } = rendering;
  const template = locatingErrors(rendering, 'invalid function input: cannot parse the provided templates', () =>
    templateOf(input, source, host),
  );
  const missingKey = missingKeyOf(input, defaults, host);
  const data = requestAsRead(request, source, host) as JsonObject;
  const earlier = recorder ? undefined : EarlierRuns.of(host, missingKey);
  const known = earlier?.outputFor(template, data);
  if (known) return known;

  const tally: Tally = { usesChance: false, usesMapOrder: false, absent: [], route: new Map() };
  const reads = earlier && new Reads();
  // A later run that was left out would not make these notes again.
  let hasNotes = false;
  const settings = {
    missingKey,
    seed: host.seed,
    now: host.now,
    rotatesMaps: host.rotatesMaps,
    onMapOrder: () => (tally.usesMapOrder = true),
    onChance: () => (tally.usesChance = true),
    lacks: host.pinned === undefined ? undefined : lacks,
    onShortDig,
    recorder,
    route: tally.route,
  };
  const watched = recorder?.watch(data) ?? new WatchedMap(data, [], (path) => tally.absent.push(path), reads);
  const bytes = locatingErrors(rendering, 'cannot execute template', () =>
    template.render(withOlderName(watched, data, reads), settings),
  );
  const output = new Output(bytes, tally);
  if (reads && !hasNotes) earlier.keep({ template, data, reads, output });
  return output;

  function lacks(feature: string, position: Position): boolean {
    const change = own(goTemplating.changes, feature);
    const isMissed = missesChange(host, change, originAt(source, position), feature === 'rangeOverInteger');
    hasNotes ||= isMissed;
    return isMissed;
  }

  function onShortDig(key: string, position: Position): void {
    hasNotes = true;
    host.note({ kind: 'short-dig', key, origin: originAt(source, position) });
  }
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
function withOlderName(watched: StringMap, data: JsonObject, reads: Reads | undefined): StringMap {
  reads?.at('extraResources');
  const required = data.extraResources ? undefined : watched.get('requiredResources');
  if (required) watched.set('extraResources', required);
  return watched;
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
