import type { Reconciliation } from '../engine/reconcile/reconcile.ts';
import { compositesIn, type LiveComposite } from '../engine/settle/live.ts';
import type { Settlement } from '../engine/settle/settle.ts';
import { Attachment } from '../support/attachment.ts';
import { remembered } from '../support/remembered.ts';
import { diagnoseReconcile } from './diagnose-render.ts';
import type { Diagnostic } from './diagnostic.ts';
import { applyRules, type ChangeEvidence, type ChangeRule, type CompositeRule, type SettlementRule } from './rule.ts';
import { behindImpossibleRead, behindMissingCondition } from './rules/closed-gate.ts';
import { clusterScopedResource } from './rules/cluster-scoped-resource.ts';
import { connectionDetailsIgnored } from './rules/connection-details-ignored.ts';
import { claimSecretNotWritten, connectionKeyMissing } from './rules/connection-key-missing.ts';
import { deletedWhenUnready } from './rules/deleted-when-unready.ts';
import { deletionArmed } from './rules/deletion-armed.ts';
import { deletionBlocked } from './rules/deletion-blocked.ts';
import { externalNameKept } from './rules/external-name-kept.ts';
import { functionWarningWhileSettling } from './rules/function-warning-with-mocks.ts';
import { inlineSecret } from './rules/inline-secret.ts';
import { invalidResource } from './rules/invalid-resource.ts';
import { invalidStatus } from './rules/invalid-status.ts';
import { leftToChance } from './rules/left-to-chance.ts';
import { listReplacedByChange, listReplacedOnApply } from './rules/list-replaced-on-apply.ts';
import { listWithReferences } from './rules/list-with-references.ts';
import { mayForceReplacement } from './rules/may-force-replacement.ts';
import { mayMoveResource } from './rules/may-move-resource.ts';
import { prunedField, removedFieldStays } from './rules/merge-patched.ts';
import { sequencedForEver } from './rules/never-created.ts';
import { neverReady } from './rules/never-ready.ts';
import { noValueWhileSettling } from './rules/no-value.ts';
import { readyTooEarly } from './rules/ready-too-early.ts';
import { renameIgnored } from './rules/rename-ignored.ts';
import { requiredPatchWaitsForEver } from './rules/required-patch-waits.ts';
import { resourceShifted } from './rules/resource-shifted.ts';
import { undecidedRule } from './rules/undecided-rule.ts';
import { undeclaredStatus } from './rules/undeclared-status.ts';
import { unknownPatchSource } from './rules/unknown-patch-source.ts';
import { unknownXrField } from './rules/unknown-xr-field.ts';
import { unmatchedSelector } from './rules/unmatched-selector.ts';
import { unstableValue } from './rules/unstable-value.ts';
import { unsupportedPolicies } from './rules/unsupported-policies.ts';
import { refusedByCrossplane } from './rules/wrong-crossplane.ts';

const settlementRules: readonly SettlementRule[] = [
  unknownXrField,
  undecidedRule,
  undeclaredStatus,
  listReplacedOnApply,
  connectionDetailsIgnored,
  claimSecretNotWritten,
  readyTooEarly,
  noValueWhileSettling,
];
const compositeRules: readonly CompositeRule[] = [
  clusterScopedResource,
  inlineSecret,
  unknownPatchSource,
  listWithReferences,
  neverReady,
  sequencedForEver,
  behindImpossibleRead,
  behindMissingCondition,
  requiredPatchWaitsForEver,
  connectionKeyMissing,
  unmatchedSelector,
  prunedField,
  unstableValue,
  unsupportedPolicies,
];
const changeRules: readonly ChangeRule[] = [
  renameIgnored,
  removedFieldStays,
  deletionArmed,
  deletionBlocked,
  mayMoveResource,
  mayForceReplacement,
  externalNameKept,
  resourceShifted,
  listReplacedByChange,
];

export async function diagnoseSettlement(settlement: Settlement): Promise<Diagnostic[]> {
  const diagnostics = [
    ...(await invalidResource(settlement)),
    ...(await invalidStatus(settlement)),
    ...applyRules(settlementRules, settlement),
    ...(await functionWarningWhileSettling(settlement)),
  ];
  for (const live of compositesIn(settlement.live)) diagnostics.push(...(await diagnoseComposite(live)));
  return diagnostics;
}

/** The runs of one case share a reconciliation when they end with the same input. */
const ofReconciles = new Attachment<Reconciliation, Diagnostic[]>();

async function diagnoseComposite(live: LiveComposite): Promise<Diagnostic[]> {
  const { lastPass } = live;
  const ofLastPass = [
    ...refusedByCrossplane(live),
    ...remembered(ofReconciles, lastPass.reconciliation, () => diagnoseReconcile(lastPass)),
  ];
  if (compositesIn(live).some((inner) => !inner.settled || inner.lastPass.reconciliation.failure)) return ofLastPass;
  return [
    ...ofLastPass,
    ...applyRules(compositeRules, live),
    ...(await deletedWhenUnready(live)),
    ...(await leftToChance(live)),
  ];
}

export function diagnoseChange(evidence: ChangeEvidence): Diagnostic[] {
  return applyRules(changeRules, evidence);
}
