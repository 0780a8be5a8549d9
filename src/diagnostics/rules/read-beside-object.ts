import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { fieldAt } from '../../functions/paths.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';
import { stepsMissing } from '../shortcut.ts';

/** Code looks for a field of an object in what the request has around that object. */
export function* readBesideObject({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const [run, { absent }] of inspected(stepsMissing(reconciliation.trace, isBesideObject))) {
    for (const { path, origin } of absent.filter((read) => isBesideObject(read.path))) {
      // getResourceCondition looks there too, once it has found no conditions in the object.
      const conditions = fieldAt(run.request as JsonObject, [...path.slice(0, -1), 'resource', 'status', 'conditions']);
      if (path.at(-1) === 'status' && conditions === undefined) continue;
      const owner = path[1] === 'composite' ? 'the XR' : `"${path[2]}"`;
      yield {
        code: 'read-beside-object',
        severity: 'warning',
        message: `Step "${run.step.name}" never finds the ${path.at(-1)} of ${owner}, because it looks beside the object and not in it.`,
        fix: 'Read it through .resource in a template, or through .Resource in KCL.',
        ...locateOrigin(run.step, origin),
      };
    }
  }
}

function isBesideObject([state, section, ...rest]: Path): boolean {
  if (state !== 'observed' && state !== 'desired') return false;
  const field = section === 'composite' ? rest[0] : section === 'resources' ? rest[1] : undefined;
  return field === 'status' || field === 'spec' || field === 'metadata';
}
