import { checkDnsLabel } from '../../../languages/formats/names.ts';
import type { Field } from './field.ts';
import { labelSelector, selects } from './labels.ts';
import { podTemplate } from './pod.ts';
import { claimSpec } from './storage.ts';

export function replicaSet(root: Field): void {
  workload(root.at('spec'));
}

export function deployment(root: Field): void {
  const spec = root.at('spec');
  workload(spec);
  strategy(spec.at('strategy'), 'Recreate');
  spec.at('revisionHistoryLimit').atLeast(0);
  if (spec.at('progressDeadlineSeconds').number <= spec.at('minReadySeconds').number) {
    spec.at('progressDeadlineSeconds').invalid('must be greater than minReadySeconds');
  }
  if (spec.at('strategy', 'type').text !== 'RollingUpdate') return;
  const [surge, unavailable] = [
    spec.at('strategy', 'rollingUpdate', 'maxSurge'),
    spec.at('strategy', 'rollingUpdate', 'maxUnavailable'),
  ];
  countOrPercentage(surge);
  countOrPercentage(unavailable);
  if ([surge, unavailable].every(({ value }) => value === 0 || value === '0%'))
    unavailable.invalid('may not be 0 when `maxSurge` is 0');
}

export function daemonSet(root: Field): void {
  workload(root.at('spec'));
  root.at('spec', 'updateStrategy', 'type').oneOf('RollingUpdate', 'OnDelete');
}

export function statefulSet(root: Field): void {
  const spec = root.at('spec');
  const claims = spec.at('volumeClaimTemplates').items;
  workload(
    spec,
    claims.map((claim) => claim.at('metadata', 'name').text),
  );
  strategy(spec.at('updateStrategy'), 'OnDelete');
  spec.at('podManagementPolicy').oneOf('OrderedReady', 'Parallel');
  for (const name of ['serviceName', 'podManagementPolicy', 'volumeClaimTemplates']) spec.at(name).immutable();
  if (root.isUpdate) return;
  spec.at('serviceName').named(checkDnsLabel);
  for (const claim of claims) {
    claim.at('metadata', 'name').required();
    claimSpec(claim.at('spec'));
  }
}

export function autoscaler(root: Field): void {
  const spec = root.at('spec');
  for (const name of ['kind', 'name']) spec.at('scaleTargetRef', name).required();
  const maximum = spec.at('maxReplicas');
  if (maximum.required()) maximum.atLeast(Math.max(1, spec.at('minReplicas').number));
}

export function disruptionBudget(root: Field): void {
  const spec = root.at('spec');
  const limits = [spec.at('minAvailable'), spec.at('maxUnavailable')];
  limits.forEach(countOrPercentage);
  if (limits.every(({ isSet }) => isSet)) spec.invalid('minAvailable and maxUnavailable cannot be both set');
  labelSelector(spec.at('selector'));
}

/** A selector has to be there, and to find the pods that are made from the template. */
export function ownSelector(spec: Field): void {
  const [selector, labels] = [spec.at('selector'), spec.at('template', 'metadata', 'labels')];
  if (!selector.required()) return;
  labelSelector(selector);
  selector.immutable();
  if (!selects(selector, labels)) labels.invalid('`selector` does not match template `labels`');
}

function workload(spec: Field, claims?: readonly string[]): void {
  ownSelector(spec);
  if (spec.at('selector').isSet && spec.at('selector').keys.length === 0)
    spec.at('selector').invalid('empty selector is invalid');
  podTemplate(spec.at('template'), claims);
  spec.at('replicas').atLeast(0);
  spec.at('minReadySeconds').atLeast(0);
  const podSpec = spec.at('template', 'spec');
  podSpec.at('restartPolicy').oneOf('Always');
  if (podSpec.at('activeDeadlineSeconds').isSet)
    podSpec.at('activeDeadlineSeconds').forbidden('only a Job or a Pod may have it');
}

function strategy(field: Field, other: string): void {
  field.at('type').oneOf('RollingUpdate', other);
  if (field.at('type').text !== other || !field.at('rollingUpdate').isSet) return;
  const cause = field.at('rollingUpdate').old === undefined ? '' : ', and one that the server filled in earlier stays';
  field.at('rollingUpdate').forbidden(`may not be specified when strategy \`type\` is '${other}'${cause}`);
}

function countOrPercentage(field: Field): void {
  field.atLeast(0);
  if (typeof field.value === 'string' && !/^\d+%$/.test(field.value))
    field.invalid("must be an integer or percentage (e.g '5%')");
}
