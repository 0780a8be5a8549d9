import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { Failure, StepRun } from '../../engine/pipeline/trace.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspectionOf } from '../inspect.ts';
import { describeMistake, KnownResources } from '../meant-key.ts';

const ANNOTATION = 'krm.kcl.dev/composition-resource-name';
const KEYS_LISTED = 10;

/** function-kcl matches a patch to a resource by key, and takes the patch's `metadata.name` for that by default. */
export function unmatchedPatch({ message, location }: Failure, run: StepRun): Diagnostic | undefined {
  if (!message.includes('failed to match all resources')) return undefined;
  const { desired, observed } = run.request;
  const own = listAt(run.step.input, 'spec', 'resources').map((entry) => stringAt(entry, 'name'));
  const keys = [...Object.keys(desired?.resources ?? {}), ...own];
  const patch = inspectionOf(run)?.writes.find(({ key }) => key !== undefined && !keys.includes(key));
  if (patch?.key === undefined) return undefined;

  const meant = new KnownResources([desired, observed], (key) => keys.includes(key)).meantKey(patch.key);
  const sameKind = keys.filter((key) => kindOf(desired?.resources?.[key]?.resource ?? {}) === kindOf(patch.object));
  const key = meant?.key ?? (sameKind.length === 1 ? sameKind[0] : undefined);
  const cause = meant
    ? describeMistake(patch.key, meant)
    : `No resource has the key "${patch.key}". The keys are: ${
        listed(
          keys.map((each) => `"${each}"`),
          KEYS_LISTED,
        ) || 'none'
      }.`;
  return {
    code: 'unknown-resource-name',
    severity: 'error',
    message: `${cause} So ${message}`,
    fix: `In the patch, set metadata.annotations = {"${ANNOTATION}" = "${key ?? 'THE-KEY'}"}.`,
    ...location,
    ...locateOrigin(run.step, patch.originOf(['metadata', 'name'])),
  };
}
