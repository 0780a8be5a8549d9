import { parsePackage } from '../../engine/packages.ts';
import type { Implementation } from '../../engine/trace.ts';
import { canonicalJson, stringAt } from '../../manifests/json.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { type Obstacle, unchecked } from './attempt.ts';
import type { Side } from './side.ts';

/** One stand-in for two versions of a function would show no change, whatever the new version does. */
export function upgradedFunctions(base: Side, head: Side): Obstacle | undefined {
  const earlier = functionsRun(base);
  for (const [name, { fn, runner }] of functionsRun(head)) {
    const former = earlier.get(name);
    if (former === undefined || canonicalJson(former.runner) !== canonicalJson(runner)) continue;
    const [was, now] = [former.fn, fn].map(({ object }) =>
      parsePackage(stringAt(object, 'spec', 'package')).versions.join('@'),
    );
    if (was === now) continue;
    const standIn = runner.kind === 'builtin' ? `the built-in ${runner.name}` : `the endpoint ${runner.endpoint}`;
    return unchecked({
      code: 'function-version-changed',
      message: `The Function "${name}" changes from ${was || 'no version'} to ${now || 'no version'}, and ${standIn} would stand in for both.`,
      fix: `To compare them, run both and add to crosscheck.yaml:\n  functions:\n${[was, now]
        .map(
          (version) =>
            `    - { package: ${parsePackage(stringAt(fn.object, 'spec', 'package')).name}, version: ${version}, endpoint: HOST:PORT }`,
        )
        .join('\n')}`,
      ...locate(fn, ['spec', 'package']),
    });
  }
  return undefined;
}

/** By name, and also by built-in, so that renaming a Function does not hide its new version. */
function functionsRun({ settlements, inputs }: Side): Map<string, { fn: Manifest; runner: Implementation }> {
  const run = new Map<string, { fn: Manifest; runner: Implementation }>();
  for (const { reconciliation } of settlements.flatMap(({ passes }) => passes)) {
    for (const { function: name, runner } of reconciliation.trace) {
      const fn = runner && !run.has(name) ? inputs.functionNamed(name) : undefined;
      if (fn && runner) run.set(name, { fn, runner });
    }
  }
  const named = [...run];
  for (const [, entry] of named)
    if (entry.runner.kind === 'builtin' && !run.has(entry.runner.name)) run.set(entry.runner.name, entry);
  return run;
}
