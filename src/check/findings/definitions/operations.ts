import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { diagnosticOfFailure } from '../../../diagnostics/failure.ts';
import { endsWithSegments, parsePackage } from '../../../engine/packages.ts';
import { builtins } from '../../../functions/builtins.ts';
import { canonicalJson, type JsonObject, jsonEqual, stringAt } from '../../../manifests/json.ts';
import { displayName, identityOf } from '../../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import { nearestCopy } from '../../../repository/nearest.ts';
import type { Revision } from '../../../repository/revision.ts';
import { XrInputs } from '../../../repository/xr-inputs.ts';
import { isInSnapshot } from '../../../snapshots/open.ts';
import { groupBy } from '../../../support/group-by.ts';
import { listed } from '../../../support/text.ts';
import { digestOf, documentDigest } from '../../digests.ts';
import type { BundleConcern } from '../../outcome.ts';
import type { Plan } from '../../plan.ts';
import { isOperation, stepsIn } from './pipelines.ts';
import { type OperationRun, runOperation } from './run-operation.ts';

interface OperationFindings {
  readonly diagnostics: Diagnostic[];
  readonly onBase: Diagnostic[];
  readonly concerns: BundleConcern[];
}

/** Runs each Operation, CronOperation and WatchOperation. Only one that changed, or whose inputs did, is reported. */
export async function operationFindings(plan: Plan): Promise<OperationFindings> {
  const { head, base, settings } = plan;
  const findings: OperationFindings = { diagnostics: [], onBase: [], concerns: [] };
  const earlier = groupBy(base ? operationsIn(base) : [], ({ object }) => identityOf(object));
  for (const operation of operationsIn(head)) {
    const former = nearestCopy(earlier.get(identityOf(operation.object)), [operation.file]);
    const [inputs, formerInputs] = [inputsOf(head, operation), base && former && inputsOf(base, former)];
    const run = await runOperation(inputs, settings);
    if (formerInputs && jsonEqual(former?.object.spec, operation.object.spec) && !inputs.differFrom(formerInputs))
      continue;
    findings.diagnostics.push(...incapableFunctions(inputs));
    if (formerInputs) findings.onBase.push(...incapableFunctions(formerInputs));
    const formerRun = formerInputs && (await runOperation(formerInputs, settings));
    if (formerRun?.outcome === 'failed') findings.onBase.push(failed(operation, formerRun));

    if (run.outcome === 'ran') {
      if (base) findings.diagnostics.push(...changedOutput(operation, run.applied, formerRun));
    } else if (run.outcome === 'failed' && (!run.readCluster || formerRun?.outcome === 'ran')) {
      findings.diagnostics.push(failed(operation, run));
      // A failure that the base had too does not fail the check, but it hides what the change does.
      if (formerRun?.outcome === 'failed') findings.concerns.push(unknownEffect(plan, inputs, 'it failed before, too'));
    } else if (base) {
      const reason = run.outcome === 'failed' ? 'it fails on the objects that the repository has' : run.reason;
      findings.concerns.push(unknownEffect(plan, inputs, reason));
    }
  }
  return findings;
}

function operationsIn({ documents }: Revision): Manifest[] {
  return documents.byRole.required.filter((manifest) => isOperation(manifest.object) && !isInSnapshot(manifest));
}

function inputsOf(revision: Revision, operation: Manifest): XrInputs {
  return new XrInputs(revision, { xr: operation, composition: undefined, observed: [] });
}

/** The built-ins can run an Operation, but the packages that they stand for do not say so, and Crossplane asks. */
function incapableFunctions(inputs: XrInputs): Diagnostic[] {
  const { xr: operation } = inputs.choice;
  return stepsIn(operation.object).flatMap(({ step, path }): Diagnostic[] => {
    const declared = inputs.functionNamed(stringAt(step, 'functionRef', 'name'));
    const { name } = parsePackage(stringAt(declared?.object, 'spec', 'package'));
    const builtin = builtins.find((candidate) => endsWithSegments(name, `crossplane-contrib/${candidate.name}`));
    if (builtin === undefined) return [];
    return [
      {
        code: 'not-an-operation-function',
        severity: 'warning',
        message: `${displayName(operation.object)} calls ${builtin.name}, whose ${builtin.version} lacks the capability "operation". Crossplane runs no Operation with such a function.`,
        fix: 'Call a function whose package lists "operation" under spec.capabilities.',
        ...locate(operation, [...path, 'functionRef', 'name']),
      },
    ];
  });
}

function failed({ object }: Manifest, { failure }: Extract<OperationRun, { outcome: 'failed' }>): Diagnostic {
  const cause = diagnosticOfFailure(failure);
  return {
    fix: 'Mend the step. An Operation has no XR and no observed resources: it sees only what its steps require.',
    ...cause,
    code: 'operation-fails',
    message: `${displayName(object)} fails: ${cause.message}`,
  };
}

function changedOutput(operation: Manifest, applied: readonly JsonObject[], former?: OperationRun): Diagnostic[] {
  const known = new Set(former?.outcome === 'ran' ? former.applied.map(canonicalJson) : []);
  const names = new Set(applied.filter((object) => !known.has(canonicalJson(object))).map(displayName));
  if (names.size === 0) return [];
  return [
    {
      code: 'operation-changes',
      severity: 'warning',
      message: `${displayName(operation.object)} applies something new to ${listed([...names])}.`,
      fix: 'Review that by hand: an Operation takes fields from their owners, and no case shows its effect.',
      ...locate(operation),
    },
  ];
}

function unknownEffect({ masker, head }: Plan, inputs: XrInputs, reason: string): BundleConcern {
  const { object, file } = inputs.choice.xr;
  const read = [
    ...inputs.manifests.map((manifest) => documentDigest(manifest.object, masker)),
    ...inputs.sourceFiles.map((source) => masker.text(head.bundle.get(source) ?? '')),
  ];
  return {
    reason: 'unread',
    summary: masker.name(`The effect of the change to ${displayName(object)} in ${file} is unknown: ${reason}.`),
    digest: digestOf(...read),
  };
}
