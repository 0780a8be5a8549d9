import {
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  listAt,
  stringAt,
  valueAt,
} from '../../manifests/json.ts';

type HealthCheck = (object: JsonObject) => boolean;

const exists: HealthCheck = () => true;

const healthChecks = new Map<string, HealthCheck>([
  ['v1 ConfigMap', exists],
  ['v1 Namespace', exists],
  ['v1 Secret', exists],
  ['v1 ServiceAccount', exists],
  ['v1 PersistentVolumeClaim', (claim) => stringAt(claim, 'status', 'phase') === 'Bound'],
  ['v1 Pod', isPodHealthy],
  ['v1 Service', (service) => stringAt(service, 'spec', 'type') !== 'LoadBalancer' || hasAddress(service)],
  ['apps/v1 DaemonSet', isDaemonSetHealthy],
  ['apps/v1 Deployment', isDeploymentHealthy],
  ['apps/v1 ReplicaSet', isReplicaSetHealthy],
  ['apps/v1 StatefulSet', isStatefulSetHealthy],
  ['autoscaling/v2 HorizontalPodAutoscaler', isAutoscalerHealthy],
  ['batch/v1 CronJob', isCronJobHealthy],
  ['batch/v1 Job', (job) => firstVerdict(job, ['Complete'], ['Failed', 'Suspended'])],
  ['networking.k8s.io/v1 Ingress', hasAddress],
]);

/** Whether an observed object passes the check for its kind or, failing that, has a true `Ready` condition. */
export function passesHealthCheck(object: JsonObject): boolean {
  const check = healthChecks.get(`${stringAt(object, 'apiVersion')} ${stringAt(object, 'kind')}`);
  return check?.(object) === true;
}

export function hasReadyCondition(object: JsonObject): boolean {
  const conditions = conditionsOf(object);
  const ready = conditions.find((condition) => stringAt(condition, 'type') === 'Ready');
  return stringAt(ready, 'status') === 'True' && conditions.every(isWellFormed);
}

const timestamp = /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/;

/** Upstream decodes all the conditions at once, and sees none if one of them does not fit. */
function isWellFormed(condition: Json): boolean {
  if (!isObject(condition)) return condition === null;
  const { type, status, reason, message, observedGeneration, lastTransitionTime } = condition;
  return (
    [type, status, reason, message].every((field) => field == null || typeof field === 'string') &&
    (observedGeneration == null || Number.isInteger(observedGeneration)) &&
    (lastTransitionTime == null || (typeof lastTransitionTime === 'string' && timestamp.test(lastTransitionTime)))
  );
}

function isPodHealthy(pod: JsonObject): boolean {
  const phase = stringAt(pod, 'status', 'phase');
  if (phase !== 'Running') return phase === 'Succeeded';
  return stringAt(pod, 'spec', 'restartPolicy') === 'Always' && trueConditions(pod).includes('Ready');
}

function hasAddress(object: JsonObject): boolean {
  return listAt(object, 'status', 'loadBalancer', 'ingress').length > 0;
}

function isDaemonSetHealthy(daemonSet: JsonObject): boolean {
  const wanted = countAt(daemonSet, 'status', 'desiredNumberScheduled');
  return (
    wanted !== undefined && allCount(daemonSet, ['numberReady', 'numberAvailable', 'updatedNumberScheduled'], wanted)
  );
}

function isDeploymentHealthy(deployment: JsonObject): boolean {
  return (
    allCount(deployment, ['updatedReplicas', 'availableReplicas'], replicasOf(deployment)) &&
    trueConditions(deployment).includes('Available')
  );
}

function isReplicaSetHealthy(replicaSet: JsonObject): boolean {
  return (
    (countAt(replicaSet, 'status', 'observedGeneration') ?? 0) >=
      (countAt(replicaSet, 'metadata', 'generation') ?? 0) &&
    (countAt(replicaSet, 'status', 'availableReplicas') ?? 0) >= replicasOf(replicaSet) &&
    !trueConditions(replicaSet).includes('ReplicaFailure')
  );
}

function isStatefulSetHealthy(statefulSet: JsonObject): boolean {
  const revision = valueAt(statefulSet, 'status', 'currentRevision');
  return (
    allCount(statefulSet, ['readyReplicas', 'currentReplicas'], replicasOf(statefulSet)) &&
    typeof revision === 'string' &&
    revision === valueAt(statefulSet, 'status', 'updateRevision')
  );
}

function isAutoscalerHealthy(autoscaler: JsonObject): boolean {
  const failures = ['FailedGetScale', 'FailedUpdateScale', 'FailedGetResourceMetric', 'InvalidSelector'];
  return firstVerdict(autoscaler, ['ScalingActive', 'ScalingLimited'], failures);
}

function isCronJobHealthy(cronJob: JsonObject): boolean {
  if (valueAt(cronJob, 'spec', 'suspend') === true) return true;
  const scheduled = Date.parse(stringAt(cronJob, 'status', 'lastScheduleTime'));
  if (Number.isNaN(scheduled)) return false;
  const succeeded = Date.parse(stringAt(cronJob, 'status', 'lastSuccessfulTime'));
  return listAt(cronJob, 'status', 'active').length > 0 || succeeded >= scheduled;
}

/** The first true condition of one of these types decides. */
function firstVerdict(object: JsonObject, healthy: readonly string[], unhealthy: readonly string[]): boolean {
  const deciding = trueConditions(object).find((type) => healthy.includes(type) || unhealthy.includes(type));
  return deciding !== undefined && healthy.includes(deciding);
}

function trueConditions(object: JsonObject): string[] {
  return conditionsOf(object)
    .filter((condition) => stringAt(condition, 'status') === 'True')
    .map((condition) => stringAt(condition, 'type'));
}

function conditionsOf({ status }: JsonObject): JsonList {
  return isObject(status) && isList(status.conditions) ? status.conditions : [];
}

/** An absent count is not zero, so a workload that is scaled to nothing is not healthy. */
function allCount(object: JsonObject, statusFields: readonly string[], wanted: number): boolean {
  return statusFields.every((field) => countAt(object, 'status', field) === wanted);
}

function replicasOf(workload: JsonObject): number {
  return countAt(workload, 'spec', 'replicas') ?? 1;
}

function countAt(object: JsonObject, section: string, field: string): number | undefined {
  const value = valueAt(object, section, field);
  return typeof value === 'number' ? Math.trunc(value) : undefined;
}
