import type { Undecided } from '../../apiserver/field-error.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Location } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { composedIn, locateResource } from '../resources.ts';

/** A schema has a constraint that Crosscheck could not evaluate, so it has neither passed nor failed. */
export function* undecidedRule({ given, undecided, live }: Settlement): Iterable<Diagnostic> {
  for (const constraint of undecided) yield warning('the XR', constraint, locate(given.manifest, constraint.path));
  for (const { path, key, resource, pass } of composedIn(live)) {
    for (const constraint of resource.undecided)
      yield warning(`"${path}"`, constraint, locateResource(pass, key, constraint.path));
  }
}

function warning(subject: string, { field, message }: Undecided, location: Location): Diagnostic {
  return {
    code: 'undecided-rule',
    severity: 'warning',
    message: `A cluster may still refuse ${subject}: a rule on ${field} could not be evaluated. ${message}`,
    ...location,
  };
}
