import { fromRoot } from '../../functions/sources.ts';
import {
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  without,
} from '../../manifests/json.ts';
import { locate, readManifests } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import type { Location, Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';

/** A test of an xprin suite, with the suite's `common` laid under it. Its strings may hold template actions. */
export interface SuiteTest {
  readonly name: string;
  readonly id: string;
  readonly inputs: JsonObject;
  readonly patches: JsonObject;
  readonly hooks: JsonObject;
  /** Lists, by engine. */
  readonly assertions: JsonObject;
  locate(path?: Path): Location;
}

export interface Suite {
  readonly file: string;
  readonly tests: readonly SuiteTest[];
  /** Why it has none. */
  readonly error?: InputError;
}

// An action can stand unquoted, where YAML would read its braces as a map.
const OPEN = '__xprin_open__';
const CLOSE = '__xprin_close__';
const suites = new WeakMap<Bundle, Suite[]>();

export function isSuiteFile(file: string): boolean {
  return /(^|[/_])xprin\.yaml$/.test(file);
}

export function suitesIn(bundle: Bundle): Suite[] {
  return remembered(suites, bundle, () =>
    [...bundle].filter(([file]) => isSuiteFile(file)).map(([file, text]) => readSuite(file, text)),
  );
}

/** A string of a suite as the Go template that it was written as. */
export function templateIn(text: string): string | undefined {
  return text.includes(OPEN) ? text.replaceAll(OPEN, '{{').replaceAll(CLOSE, '}}') : undefined;
}

function readSuite(file: string, text: string): Suite {
  try {
    const [manifest] = readManifests(file, text.replaceAll(/\{\{([^{\n]*?)\}\}/g, `${OPEN}$1${CLOSE}`));
    if (manifest === undefined) return { file, tests: [] };
    const { object } = manifest;
    const tests = listAt(object, 'tests').map((test, index): SuiteTest => {
      const section = (name: string): JsonObject => ({
        ...objectAt(object, 'common', name),
        ...filled(objectAt(test, name)),
      });
      return {
        name: stringAt(test, 'name') || `number ${index + 1}`,
        id: stringAt(test, 'id'),
        inputs: section('inputs'),
        patches: section('patches'),
        hooks: section('hooks'),
        assertions: section('assertions'),
        locate: (path = []) => {
          const [name = '', field = ''] = path.map(String);
          const isCommon = path.length > 0 && !Object.hasOwn(filled(objectAt(test, name)), field);
          return { file, line: locate(manifest, isCommon ? ['common', ...path] : ['tests', index, ...path]).line };
        },
      };
    });
    return { file, tests };
  } catch (error) {
    if (error instanceof InputError) return { file, tests: [], error };
    throw error;
  }
}

/** A field that a test leaves empty is the common one. */
function filled(section: JsonObject = {}): JsonObject {
  const isEmpty = (value: Json): boolean =>
    value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(section).filter(([, value]) => !isEmpty(value)));
}

/** The files of expected output, which look like manifests. */
export function goldenFilesIn(bundle: Bundle): Set<string> {
  return new Set(
    suitesIn(bundle).flatMap(({ file, tests }) =>
      tests
        .flatMap(({ assertions }) => [...listAt(assertions, 'diff'), ...listAt(assertions, 'dyff')])
        .map((assertion) => fromRoot(file, '..', stringAt(assertion, 'expected'))),
    ),
  );
}

/**
 * Each assertion of the suites with its inputs and hooks, but without names. Hooks count, because adding one stops a
 * test from running.
 */
export function demandsOf(bundle: Bundle): string[] {
  return suitesIn(bundle)
    .flatMap(({ tests }) => tests)
    .flatMap(({ inputs, patches, hooks, assertions }) => {
      const setUp = canonicalJson([inputs, patches, hooks]);
      const asserted = Object.keys(assertions).flatMap((engine) => listAt(assertions, engine).filter(isObject));
      return [setUp, ...asserted.map((assertion) => setUp + canonicalJson(without(assertion, 'name')))];
    });
}

export function hasHooks({ hooks }: SuiteTest): boolean {
  return ['pre-test', 'post-test'].some((when) => listAt(hooks, when).length > 0);
}
