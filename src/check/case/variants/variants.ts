import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { Recall } from '../../../engine/settle/recall.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import { displayName } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import { listed } from '../../../support/text.ts';
import { caseIn } from '../../cases.ts';
import type { CaseOutcome } from '../../outcome.ts';
import type { CasePair } from '../../pairing.ts';
import type { Plan } from '../../plan.ts';
import { presentDiagnostics } from '../../present-diagnostics.ts';
import { type CaseContext, Side } from '../run/side.ts';

/** The settings that decide what the simulated cluster shows to a pipeline. */
const STEERING = ['context', 'mocks'] as const;

/** Another way in which a cluster might see a case. What happens only there is added to the case's outcome. */
export interface Variant {
  readonly head: Side;
  readonly base: Side | undefined;
  /** Masked. It completes "This happens". */
  readonly circumstance: string;
  /** No cluster may see the case in this way, so a failure here needs approval and does not fail the check. */
  readonly isDoubtful?: boolean;
  /** Says why there is such a variant. With none, only the changes that need approval are added. */
  readonly notes?: readonly Diagnostic[];
}

/** The sides must have run, so that it is known what the case reads. */
export function variantsOf(pair: CasePair, head: Side, base: Side | undefined): Variant[] {
  return [...withRivalCopies(pair, head, base), ...withFormerSettings(pair, head.context)];
}

function withRivalCopies(pair: CasePair, { context: shared, inputs }: Side, earlier: Side | undefined): Variant[] {
  const { plan } = shared;
  const rivals = plan.rivals?.of(pair, inputs.manifests, earlier?.inputs.manifests ?? []) ?? [];
  return rivals.map(({ used, copy, isSuccessor, head, base }) => {
    const context = { ...shared, recall: new Recall() };
    return {
      head: new Side(context, head, caseIn(head, pair.either)),
      base: pair.base && new Side(context, base, caseIn(base, pair.base)),
      circumstance: plan.masker.name(`with the ${displayName(copy.object)} in ${copy.file}`),
      isDoubtful: !isSuccessor,
      notes: rivalCopy(plan, used, copy),
    };
  });
}

/** A change could hide a deletion by steering the simulation around it, so the base's steering is tried too. */
function withFormerSettings({ base, either }: CasePair, shared: CaseContext): Variant[] {
  const { plan } = shared;
  if (plan.base === undefined || base === undefined) return [];
  const { config } = plan.base;
  const changed = STEERING.filter((name) => !jsonEqual(config[name], plan.head.config[name]));
  if (changed.length === 0) return [];
  const context = { ...shared, recall: new Recall(), mocks: config.mocks, context: config.context ?? {} };
  const circumstance = `without the change to ${listed(changed.map((name) => `"${name}"`))} in the settings`;
  return [{ head: new Side(context, plan.head, either), base: new Side(context, plan.base, base), circumstance }];
}

/** Says why an XR in a new file is compared with one that the base has. */
export function noteOnRivalXr(outcome: CaseOutcome, { isRivalCopy, base, either }: CasePair, plan: Plan): CaseOutcome {
  if (!isRivalCopy || base === undefined) return outcome;
  const diagnostics = [...outcome.report.diagnostics, ...rivalCopy(plan, base.xr, either.xr)];
  return { ...outcome, report: { ...outcome.report, diagnostics } };
}

function rivalCopy(plan: Plan, other: Manifest, copy: Manifest): Diagnostic[] {
  const warning: Diagnostic = {
    code: 'rival-copy',
    severity: 'warning',
    message: `${displayName(copy.object)} differs from its copy in ${other.file}. A cluster has one object of that name, so both are checked.`,
    fix: 'Remove one copy, or give it another name. If they are for different clusters, check each folder by itself.',
    ...locate(copy, ['metadata', 'name']),
  };
  return presentDiagnostics(plan, () => plan.masker, { diagnostics: [warning], onBase: [], unsilenceable: [] });
}
