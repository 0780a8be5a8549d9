import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { missedIn } from '../../diagnostics/rules/older-function.ts';
import { CROSSPLANE_2 } from '../../engine/crossplane-version.ts';
import { parsePackage } from '../../engine/packages.ts';
import { type Implementation, RUN } from '../../engine/pipeline/trace.ts';
import { builtins } from '../../functions/builtins.ts';
import { isNativeInput } from '../../functions/native-input.ts';
import { type Change, isKnownRelease, lacks } from '../../functions/releases/history.ts';
import { canonicalJson, stringAt } from '../../manifests/json.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { remembered } from '../../support/remembered.ts';
import { digestOf } from '../digests.ts';
import type { Concern } from '../outcome.ts';
import type { Side } from './run/side.ts';

export const VERSION_CHANGED = 'function-version-changed';

/** A Function whose version changes, while one stand-in runs both. */
export interface Bump {
  readonly concern: Concern;
  /** Why its effect is not known, if it is not. */
  readonly diagnostic?: Diagnostic;
}

/** How one side used a Function. */
interface Use {
  readonly name: string;
  readonly fn: Manifest;
  readonly runner: Implementation;
  readonly pinned: string | undefined;
  readonly onCrossplane2: boolean;
  /** What its runs met that the pinned release lacks. */
  readonly missed: Set<Change>;
}

/** Each side has run at its own pin, so the changes already show what the built-in knows of the two releases. */
export function functionBumps(base: Side, head: Side): Bump[] {
  const earlier = usesOf(base);
  return usesOf(head).flatMap((now) => {
    // By name or else by stand-in, so that renaming a Function does not hide its new version.
    const alike = earlier.filter(({ runner }) => canonicalJson(runner) === canonicalJson(now.runner));
    const was = alike.find(({ name }) => name === now.name) ?? alike[0];
    return was && versionOf(was) !== versionOf(now) ? [bumpOf(was, now)] : [];
  });
}

function bumpOf(was: Use, now: Use): Bump {
  const versions = `from ${versionOf(was)} to ${versionOf(now)}`;
  const doubt = doubtAbout(was, now);
  const rest = `the Function "${now.name}" ${versions}${doubt ? ', with an effect that is not known' : ''}`;
  const concern: Concern = {
    reason: doubt ? 'unknown-effect' : 'change',
    predicate: { one: `moves ${rest}`, many: `move ${rest}` },
    digest: digestOf(referenceOf(was), referenceOf(now)),
  };
  if (doubt === undefined) return { concern };
  const entries = [was, now].map((use, index) => {
    const { name, versions: parts } = parsePackage(referenceOf(use));
    const version = parts.length > 0 ? `, version: ${JSON.stringify(parts.at(-1))}` : '';
    return `    - { package: ${JSON.stringify(name)}${version}, endpoint: "localhost:${9443 + index}" }`;
  });
  const diagnostic: Diagnostic = {
    code: VERSION_CHANGED,
    severity: 'warning',
    message: `The Function "${now.name}" changes ${versions}, and ${doubt}.`,
    fix: `To compare them, pass --run-functions, or run both and add to crosscheck.yaml:\n  functions:\n${entries.join('\n')}`,
    ...locate(now.fn, ['spec', 'package']),
  };
  return { concern: { ...concern, code: VERSION_CHANGED }, diagnostic };
}

/** Nothing if the two releases are known to differ, for this case, only in what the built-in follows. */
function doubtAbout(was: Use, now: Use): string | undefined {
  const { runner } = now;
  if (runner.kind === 'endpoint') return `the endpoint ${runner.endpoint} stands in for both`;
  if (runner.kind === 'program') return `the code in ${runner.from} stands in for both`;
  const history = builtins.find(({ name }) => name === runner.name)?.history;
  const unknown = [now, was].find(({ pinned }) => !isKnownRelease(history, pinned));
  if (unknown) return `the built-in ${runner.name} does not know what ${versionOf(unknown)} does`;
  if (was.pinned === now.pinned) return 'only the digest tells the two apart';

  const between = Object.values(history?.changes ?? {}).filter(
    (change) => lacks(was.pinned, change) !== lacks(now.pinned, change),
  );
  const hidden = between.findLast(
    (change) =>
      change.unfollowed === 'any' ||
      (change.unfollowed === 'affected' && (was.missed.has(change) || now.missed.has(change))),
  );
  if (hidden) return `the built-in cannot tell the two apart where ${hidden.since} brought ${hidden.what}`;
  const demanding = history?.changes.needsCrossplane2;
  return demanding && lacks(was.pinned, demanding) && !lacks(now.pinned, demanding) && !now.onCrossplane2
    ? `from ${demanding.since} it needs Crossplane 2, which neither the files nor "crossplane" in crosscheck.yaml show`
    : undefined;
}

function usesOf({ settlements, inputs }: Side): Use[] {
  const uses = new Map<string, Use | undefined>();
  for (const { input, reconciliation } of settlements.flatMap(({ passes }) => passes)) {
    for (const { function: name, runner, [RUN]: run } of reconciliation.trace) {
      if (runner === undefined || isNativeInput(run.step.input)) continue;
      const use = remembered(uses, name, () => {
        // The built-in runs each version's own code, so a new digest has no effect that the changes do not show.
        if (inputs.installedFunction(name, input.composition.manifest)?.shipped) return undefined;
        const fn = inputs.functionNamed(name, input.composition.manifest);
        const onCrossplane2 = (input.composition.crossplane?.from ?? 0) >= CROSSPLANE_2;
        return fn && { name, fn, runner, pinned: run.pinned, onCrossplane2, missed: new Set<Change>() };
      });
      for (const { change } of missedIn(run)) use?.missed.add(change);
    }
  }
  return [...uses.values()].filter((use) => use !== undefined);
}

function referenceOf({ fn }: Use): string {
  return stringAt(fn.object, 'spec', 'package');
}

function versionOf(use: Use): string {
  return parsePackage(referenceOf(use)).versions.join('@') || 'no version';
}
