import type { Failure, StepRun } from '../../engine/pipeline/trace.ts';
import { startsWith } from '../../functions/paths.ts';
import { stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { listed } from '../../support/text.ts';
import { causesOfFailure } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { describeRead } from '../mocks/advice.ts';

export const FIRST_RECONCILE = 'fails-on-first-reconcile';

const isLaterState = (path: Path): boolean =>
  startsWith(path, ['observed', 'resources']) || startsWith(path, ['observed', 'composite', 'resource', 'status']);

/** A step fails for want of observed state. A failed reconcile creates nothing, so that state never comes. */
export function failsOnFirstReconcile(failure: Failure, run: StepRun): Diagnostic | undefined {
  if (Object.keys(run.request.observed?.resources ?? {}).length > 0) return undefined;
  const causes = causesOfFailure(run, isLaterState).supplies.map(({ path }) => path);
  const paths = causes.filter((path) => !causes.some((other) => other.length > path.length && startsWith(other, path)));
  const [first] = paths;
  if (first === undefined) return undefined;
  return {
    code: FIRST_RECONCILE,
    severity: 'error',
    message:
      `This reads ${listed(paths.map(describeRead))}, which a new XR does not have yet. ` +
      `Its first reconcile fails, so nothing is ever created: ${failure.message}`,
    fix: `Leave out what needs the value until it exists:\n  ${guardFor(first, run)}`,
    ...failure.location,
  };
}

/** A remote function cannot be inspected. That it works with observed resources and fails without them tells the cause. */
export function onFirstReconcile(failure: Diagnostic): Diagnostic {
  if (failure.code === FIRST_RECONCILE) return failure;
  return {
    ...failure,
    code: FIRST_RECONCILE,
    message: `A new XR fails before it has any resource, so it never gets one: ${failure.message}`,
    fix: 'Guard what reads observed resources, so that the first reconcile can create them.',
  };
}

function guardFor(path: Path, { step }: StepRun): string {
  const index = path.findIndex((segment) => typeof segment === 'number');
  const keys = path.slice(1, index < 0 ? undefined : index).map(String);
  if (!stringAt(step.input, 'apiVersion').startsWith('krm.kcl.dev/')) {
    return `{{- with dig ${keys.map((key) => JSON.stringify(key)).join(' ')} "" $.observed }} ... {{- end }}`;
  }
  const [section, ...rest] = keys;
  const capitalised = (key: string): string => key.charAt(0).toUpperCase() + key.slice(1);
  const fields = section === 'composite' ? rest.slice(1) : rest.map((key, at) => (at === 1 ? capitalised(key) : key));
  const steps = fields.map((key) => (/^[a-z_]\w*$/i.test(key) ? `?.${key}` : `?[${JSON.stringify(key)}]`));
  return `if option("params").${section === 'composite' ? 'oxr' : 'ocds'}${steps.join('')}:\n      _items += [RESOURCE]`;
}
