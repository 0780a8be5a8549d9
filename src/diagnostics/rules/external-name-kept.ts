import { EXTERNAL_NAME_ANNOTATION } from '../../engine/crossplane.ts';
import { annotationOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { ChangeEvidence } from '../rule.ts';

/** Once the XR of a claim has an external name, Crossplane copies it to the claim, and not the other way. */
export function* externalNameKept({ base, head }: ChangeEvidence): Iterable<Diagnostic> {
  const [was, now, kept] = [base.given.manifest.object, head.given.manifest.object, head.live.object].map((object) =>
    annotationOf(object, EXTERNAL_NAME_ANNOTATION),
  );
  if (!head.given.isClaim || now === was || now === kept) return;
  yield {
    code: 'rename-ignored',
    severity: 'warning',
    message: `The XR of a claim that exists keeps its external name, "${kept}". Only a new claim gets another.`,
    fix: 'To point it at another resource, edit the XR itself in the cluster.',
    ...locate(head.given.manifest, ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION]),
  };
}
