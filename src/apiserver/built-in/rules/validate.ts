import { checkDns1035Label, checkDnsLabel, type NameCheck } from '../../../languages/formats/names.ts';
import { type JsonObject, own } from '../../../manifests/json.ts';
import { kindOf } from '../../../manifests/kubernetes.ts';
import type { FieldError } from '../../field-error.ts';
import { configMap, secret } from './data.ts';
import { Field, immutable, type Rules } from './field.ts';
import { cronJob, job } from './jobs.ts';
import { ingress, networkPolicy, service } from './network.ts';
import { pod } from './pod.ts';
import { role, roleBinding } from './rbac.ts';
import { claim, persistentVolume, storageClass } from './storage.ts';
import { autoscaler, daemonSet, deployment, disruptionBudget, replicaSet, statefulSet } from './workloads.ts';

/** The server has many more. These are the ones that Compositions break most, and that hold in every cluster. */
const rules: Readonly<Record<string, Rules>> = {
  ClusterRole: role,
  ClusterRoleBinding: roleBinding,
  ConfigMap: configMap,
  CronJob: cronJob,
  CSIDriver: immutable('spec.attachRequired', 'spec.volumeLifecycleModes'),
  DaemonSet: daemonSet,
  Deployment: deployment,
  EndpointSlice: immutable('addressType'),
  HorizontalPodAutoscaler: autoscaler,
  Ingress: ingress,
  IngressClass: immutable('spec.controller'),
  Job: job,
  NetworkPolicy: networkPolicy,
  PersistentVolume: persistentVolume,
  PersistentVolumeClaim: claim,
  Pod: pod,
  PodDisruptionBudget: disruptionBudget,
  PriorityClass: immutable('value', 'preemptionPolicy'),
  ReplicaSet: replicaSet,
  Role: role,
  RoleBinding: roleBinding,
  RuntimeClass: immutable('handler'),
  Secret: secret,
  Service: service,
  StatefulSet: statefulSet,
  StorageClass: storageClass,
  VolumeAttributesClass: immutable('driverName', 'parameters'),
};

/** Where a name is held to more than Crossplane holds it to. */
const names: Readonly<Record<string, NameCheck>> = {
  Namespace: checkDnsLabel,
  Service: checkDns1035Label,
  StatefulSet: checkDnsLabel,
};

/** Takes an object with its defaults, and on an update the one that it replaces. */
export function validateBuiltIn(object: JsonObject, old: JsonObject | undefined, isOldPartial: boolean): FieldError[] {
  const errors = findErrors(object, old);
  if (old === undefined || errors.length === 0) return errors;
  // No cluster holds an invalid object, so that too was observed only in part, and does not tell what has changed.
  const ofOld = findErrors(old, undefined);
  if (ofOld.length === 0 && !isOldPartial) return errors;
  return findErrors(object, undefined).filter(({ field }) => !ofOld.some((error) => error.field === field));
}

function findErrors(object: JsonObject, old: JsonObject | undefined): FieldError[] {
  const errors: FieldError[] = [];
  const root = new Field(object, old, errors);
  const checkName = own(names, kindOf(object));
  if (checkName) root.at('metadata', 'name').named(checkName);
  own(rules, kindOf(object))?.(root);
  return errors;
}
