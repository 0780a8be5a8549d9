import { differingBetween } from '../../diff/settled.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource, survivors } from '../resources.ts';
import type { ChangeEvidence } from '../rule.ts';

/** An edit that certainly forces a replacement is a destructive change. This is for the others. */
export function* mayForceReplacement(evidence: ChangeEvidence): Iterable<Diagnostic> {
  const edited = survivors(evidence).filter(
    ({ before, after }) => before.resource !== after.resource && after.resource.provider?.facts,
  );
  if (edited.length === 0) return;
  const { base, head } = evidence;
  const outcomes = new Map(differingBetween(base, head).map(({ key, outcome }) => [key, outcome]));
  for (const { after } of edited) {
    for (const { path, consequence } of outcomes.get(after.path)?.fields ?? []) {
      if (consequence !== 'may-replace') continue;
      yield {
        code: 'may-force-replacement',
        severity: 'warning',
        message: `Changing ${formatFieldPath(path)} of "${after.path}" may force a replacement. The provider would then refuse the update, and stop syncing the resource.`,
        fix: "Look the field up in the provider's documentation, and compare it with status.atProvider of the live resource.",
        ...locateResource(after.pass, after.key, path),
      };
    }
  }
}
