import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { IDENTITY_FIELDS } from '../../engine/reconcile/composed.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import type { Chance } from '../../functions/inspection.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected, inspectorOf } from '../inspect.ts';
import { mockedPaths } from '../mocks/mocked-paths.ts';
import { describeTarget } from '../patches.ts';
import { stepsWhere } from '../shortcut.ts';

/** Every part of the date and of the time differs from the usual clock's. */
export const ANOTHER_CHANCE: Chance = { seed: 'another reconcile', now: Date.UTC(2025, 5, 17, 13, 37, 29) };

/** A value is random or depends on the clock even when every resource exists, so each reconcile rewrites it. */
export function* unstableValue(live: LiveComposite): Iterable<Diagnostic> {
  const steps = stepsWhere(
    live.lastPass.reconciliation.trace,
    ({ usesChance }) => usesChance,
    () => false,
  );
  const isMocked = mockedPaths(live);
  for (const [run, { code, writes, absent }] of inspected(steps)) {
    // The code may fall back on a random value only because the mock lacks one that a real provider reports.
    if (code === '' || absent.some(({ path }) => isMocked(path))) continue;
    const others = inspectorOf(run)?.(run.request, ANOTHER_CHANCE).writes ?? [];
    if (others.length !== writes.length) continue;
    for (const [index, write] of writes.entries()) {
      // A key that changes is `unstable-key`.
      if (others[index]?.key !== write.key) continue;
      const [path] =
        [...walk(write.object)].find(
          ([at, value]) => typeof value !== 'object' && !isIdentity(at) && fieldAt(others[index]?.object, at) !== value,
        ) ?? [];
      if (path === undefined) continue;
      yield {
        code: 'unstable-value',
        severity: 'warning',
        message: `${formatFieldPath(path)} of ${describeTarget(write.key)} is random or depends on the time, so it changes from one reconcile to the next.`,
        fix: "Reuse the observed value once there is one, or derive it from the XR's uid.",
        ...locateOrigin(run.step, write.originOf(path)),
      };
    }
  }
}

/** An object keeps the name and namespace that it was created with. */
function isIdentity([section, field]: Path): boolean {
  return section === 'metadata' && IDENTITY_FIELDS.includes(String(field));
}
