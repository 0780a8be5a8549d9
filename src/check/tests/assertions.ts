import { CONFIG_FILE } from '../../config/config.ts';
import { namesCase } from '../../config/globs.ts';
import { hasOwnRun } from '../../config/own-run.ts';
import { testFix } from '../../diagnostics/advice/tests.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { composedIn } from '../../diagnostics/resources.ts';
import { diffFields } from '../../diff/fields.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { Json, JsonObject } from '../../manifests/json.ts';
import { locate, type Manifest, readManifests } from '../../manifests/manifest.ts';
import { writeYaml } from '../../manifests/yaml/write.ts';
import type { Revision } from '../../repository/revision.ts';
import type { Masker } from '../../secrets/masker.ts';
import { InputError } from '../../support/errors.ts';
import type { Location, Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import type { CaseOutcome } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { actualValues } from './actual-values.ts';

export interface TestResults {
  readonly diagnostics: Diagnostic[];
  readonly updates: CaseOutcome['updates'][number][];
}

/** Runs the head's tests that name a case. */
export async function runTests(
  plan: Plan,
  caseNames: readonly string[],
  settlement: Settlement,
  masker: () => Masker,
): Promise<TestResults> {
  const results: TestResults = { diagnostics: [], updates: [] };
  for (const [index, test] of (plan.head.config.tests ?? []).entries()) {
    const { name, cases, assert = [], expected } = test;
    if (hasOwnRun(test) || !namesCase(cases, caseNames)) continue;
    const fail = (path: Path, problem: string, fix = testFix(problem)): void => {
      results.diagnostics.push({
        ...testFailure(plan, [index, ...path], `Test "${name}": ${problem}`),
        fix,
      });
    };
    for (const [position, problem] of await failedAssertions(assert, settlement, masker))
      fail(['assert', position], problem);
    if (expected === undefined) continue;
    const actual = masker().json({ resources: resourcesOf(settlement) }) as JsonObject;
    const problem = differenceFrom(expected, plan.head.bundle.get(expected), actual);
    if (problem === undefined) continue;
    if (plan.update) results.updates.push([expected, writeYaml(actual)]);
    else fail(['expected'], problem, 'If the new output is right, run "crosscheck check --update".');
  }
  return results;
}

function resourcesOf({ live }: Settlement): JsonObject {
  return Object.fromEntries(composedIn(live).map(({ path, resource }) => [path, resource.stored.object]));
}

/** Each assertion that does not hold, by its position, with the values that it found. */
export async function failedAssertions(
  expressions: readonly string[],
  settlement: Settlement,
  masker: () => Masker,
): Promise<[position: number, problem: string][]> {
  if (expressions.length === 0) return [];
  const { problemWith } = await import('./assertion-cel.ts');
  const variables = { xr: settlement.live.object, resources: resourcesOf(settlement) };
  return expressions.flatMap((expression, position): [number, string][] => {
    const problem = problemWith(expression, variables);
    if (problem === undefined) return [];
    const values = actualValues(expression, masker().json(variables) as JsonObject);
    return [[position, masker().text(values.length === 0 ? problem : `${problem} Here ${values.join('; ')}.`)]];
  });
}

/** `path` is the way from `tests` in the settings to the line at fault. */
export function testFailure(plan: Plan, path: Path, message: string): Diagnostic {
  return { code: 'assertion-failed', severity: 'error', message, ...placeOfTest(plan, path) };
}

export function placeOfTest(plan: Plan, path: Path): Location {
  return locate(inSettings(plan, path, {}));
}

/** An object that is written at a path from `tests`. */
export function inSettings({ head }: Plan, path: Path, object: JsonObject): Manifest {
  return inSettingsOf(head, ['tests', ...path], object);
}

/** An object that is written at a path from the top of the settings. */
export function inSettingsOf({ bundle }: Revision, path: Path, object: JsonObject): Manifest {
  const source = firstDocument(CONFIG_FILE, bundle.get(CONFIG_FILE) ?? '')?.source;
  return { object, file: CONFIG_FILE, ...(source && { source: { ...source, path } }) };
}

function differenceFrom(file: string, text: string | undefined, actual: JsonObject): string | undefined {
  const expected = firstDocument(file, text ?? '')?.object;
  if (expected === undefined) return `${file} is ${text === undefined ? 'missing' : 'not readable'}.`;
  const shown = (value: Json | undefined): string => (value === undefined ? 'nothing' : JSON.stringify(value));
  const differences = diffFields(expected, actual).map(
    ({ path, before, after }) => `${path} is ${shown(after)}, not ${shown(before)}`,
  );
  return differences.length === 0 ? undefined : `the output differs from ${file}: ${listed(differences)}.`;
}

function firstDocument(file: string, text: string): Manifest | undefined {
  try {
    return readManifests(file, text)[0];
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
