import { valueAt } from '../../../manifests/json.ts';
import type { Field } from './field.ts';
import { podTemplate } from './pod.ts';
import { ownSelector } from './workloads.ts';

const COUNTS = ['parallelism', 'completions', 'activeDeadlineSeconds', 'backoffLimit', 'ttlSecondsAfterFinished'];
const FIXED = ['completionMode', 'podFailurePolicy', 'backoffLimitPerIndex', 'managedBy', 'successPolicy'];
const SCHEDULING = ['affinity', 'nodeSelector', 'tolerations', 'schedulingGates'];

export function job(root: Field): void {
  const spec = root.at('spec');
  jobSpec(spec);
  // The name becomes the value of a label.
  if (spec.at('manualSelector').value === true) ownSelector(spec);
  else nameUpTo(root, 63);

  for (const name of FIXED) spec.at(name).immutable();
  const completions = spec.at('completions');
  if (spec.at('completionMode').text !== 'Indexed') completions.immutable();
  else if (completions.value !== spec.at('parallelism').value)
    completions.immutable('can only be modified in tandem with spec.parallelism');

  const template = spec.at('template');
  if (valueAt(spec.old, 'suspend') !== true) return template.immutable();
  // A Job that has yet to start can still be sent to other nodes.
  for (const name of template.at('spec').keys) if (!SCHEDULING.includes(name)) template.at('spec', name).immutable();
}

export function cronJob(root: Field): void {
  const spec = root.at('spec');
  nameUpTo(root, 52);
  jobSpec(spec.at('jobTemplate', 'spec'));
  spec.at('concurrencyPolicy').oneOf('Allow', 'Forbid', 'Replace');
  for (const name of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'])
    spec.at(name).atLeast(0);
  const schedule = spec.at('schedule');
  const fields = schedule.text.trim().split(/\s+/).length;
  if (schedule.required() && !/^@|TZ/.test(schedule.text) && fields !== 5)
    schedule.invalid(`expected exactly 5 fields, found ${fields}`);
}

function jobSpec(spec: Field): void {
  podTemplate(spec.at('template'));
  for (const name of COUNTS) spec.at(name).atLeast(0);
  spec.at('completionMode').oneOf('NonIndexed', 'Indexed');
  const restartPolicy = spec.at('template', 'spec', 'restartPolicy');
  if (restartPolicy.text === 'Always')
    restartPolicy.refuse({ type: 'FieldValueRequired', detail: 'valid values: "OnFailure", "Never"' });
}

function nameUpTo(root: Field, length: number): void {
  const name = root.at('metadata', 'name');
  if (name.text.length > length) name.invalid(`must be no more than ${length} characters`);
}
