import { machineryOf } from '../../engine/crossplane.ts';
import { objectAt } from '../../manifests/json.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { ChangeEvidence } from '../rule.ts';

/** Crossplane writes its choice of Composition into the XR, and does not choose again. */
export function* compositionKept({ base, head }: ChangeEvidence): Iterable<Diagnostic> {
  const [was, now] = [base.live.lastPass.input.composition, head.live.lastPass.input.composition];
  const { submitted, definition } = head.given;
  const isNamed =
    machineryOf(submitted, 'compositionRef') ?? objectAt(definition?.manifest.object, 'spec', 'enforcedCompositionRef');
  if (was.name === now.name || isNamed) return;
  yield {
    code: 'composition-kept',
    severity: 'warning',
    message: `An XR that exists keeps the Composition "${was.name}", and fails if that is removed. These changes are what moving it to "${now.name}" does.`,
    fix: `To move it, set its compositionRef to "${now.name}".`,
    ...locate(now.manifest, ['metadata', 'name']),
  };
}
