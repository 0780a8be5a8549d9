import { stringAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asAsked, locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** An object keeps its name and namespace for as long as it exists. */
export function* renameIgnored(evidence: ChangeEvidence): Iterable<Diagnostic> {
  for (const { before, after } of survivors(evidence)) {
    const [was, now] = [before, after].map(({ pass, key }) => asAsked(pass, key));
    if (was === now) continue;
    for (const field of ['name', 'generateName', 'namespace']) {
      const wanted = stringAt(now, 'metadata', field);
      if (wanted === stringAt(was, 'metadata', field) || wanted === stringAt(after.resource.desired, 'metadata', field))
        continue;
      // Patches copy a generated name from the observed resource, which nobody asked for.
      if (wanted === '' && field === 'name' && stringAt(before.resource.desired, 'metadata', 'generateName')) continue;
      yield {
        code: 'rename-ignored',
        severity: 'warning',
        message: `Existing XRs ignore the new metadata.${field} of "${after.path}". Only new XRs get it, or this one if the object is ever deleted.`,
        fix: 'To replace the resource, change its key as well. That deletes the old one.',
        ...locateResource(after.pass, after.key, ['metadata', field]),
      };
    }
  }
}
