import { gateOfCode, gateOfKind, gateOfWarning, type Policy, strictest } from '../../config/policy.ts';
import { groupOf } from '../../manifests/kubernetes.ts';
import type { Gate } from '../report.ts';
import type { Draft } from './case-groups.ts';

/** What a group does to the verdict. */
export function gateOf(draft: Draft, policy: Policy): Gate {
  switch (draft.reason) {
    case 'change':
      return 'pass';
    case 'warning':
      return gateOfWarning(policy, draft.code);
    case 'destructive':
    case 'removed':
    case 'migration':
    case 'existing-xr':
      return gateOfLoss(draft, policy);
    case 'unknown-effect':
    case 'unread':
      return gateOfCode(policy, draft.code) ?? policy?.unchecked ?? 'needs-approval';
    case 'generated':
      return gateOfLoss(draft, policy) === 'pass' ? 'pass' : 'needs-approval';
    case 'protected':
    case 'rules':
      return 'needs-approval';
  }
}

/** The strictest for any kind that is lost. What goes with a removed XR follows that XR, unless its own kind is named. */
function gateOfLoss({ reason, cases, losses = [], isProtected, alsoFails }: Draft, policy: Policy): Gate {
  const usual = policy?.destructive ?? 'needs-approval';
  const ofResources = losses.map((loss) =>
    strictest([loss, loss.wraps].map((type) => type && gateOfKind(policy, type.kind, groupOf(type.apiVersion)))),
  );
  const ofXrs = (): Gate[] =>
    [...new Set(cases.map((id) => id.split('/', 1).join('')))].map((kind) => gateOfKind(policy, kind) ?? usual);
  const gates =
    reason === 'removed' || reason === 'migration'
      ? [...ofXrs(), ...ofResources]
      : ofResources.map((gate) => gate ?? usual);
  const ofKinds = strictest(gates) ?? usual;
  return strictest([ofKinds, alsoFails ? usual : undefined, isProtected ? 'needs-approval' : undefined]) ?? usual;
}
