import { type JsonObject, objectAt, own, stringAt, without } from '../../manifests/json.ts';
import type { Completion } from './decode.ts';
import { withStringDataEncoded } from './string-data.ts';
import type { TypeTable } from './types.ts';

const RBAC = 'rbac.authorization.k8s.io';
const FILE_MODE = { defaultMode: 0o644 };
const TCP = { protocol: 'TCP' };

const rollingUpdate = ({ type }: JsonObject): JsonObject => ({
  type: 'RollingUpdate',
  ...((!type || type === 'RollingUpdate') && { rollingUpdate: {} }),
});

/**
 * What the server fills in, by type, beyond what its OpenAPI says. This has all that bears on validation or on an
 * immutable field. It has nothing that the server allocates, such as a cluster IP or a Job's selector.
 */
const defaults: Readonly<Record<string, JsonObject | ((given: JsonObject) => JsonObject)>> = {
  'apps.v1.DaemonSetSpec': { revisionHistoryLimit: 10 },
  'apps.v1.DaemonSetUpdateStrategy': rollingUpdate,
  'apps.v1.RollingUpdateDaemonSet': { maxSurge: 0, maxUnavailable: 1 },
  'apps.v1.DeploymentSpec': { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  'apps.v1.DeploymentStrategy': rollingUpdate,
  'apps.v1.RollingUpdateDeployment': { maxSurge: '25%', maxUnavailable: '25%' },
  'apps.v1.ReplicaSetSpec': { replicas: 1 },
  'apps.v1.StatefulSetSpec': {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: 'OrderedReady',
    persistentVolumeClaimRetentionPolicy: {},
  },
  'apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy': { whenDeleted: 'Retain', whenScaled: 'Retain' },
  'apps.v1.StatefulSetUpdateStrategy': ({ type }): JsonObject =>
    type ? {} : { type: 'RollingUpdate', rollingUpdate: {} },
  'apps.v1.RollingUpdateStatefulSetStrategy': { partition: 0 },
  'autoscaling.v1.HorizontalPodAutoscalerSpec': { minReplicas: 1 },
  'autoscaling.v2.HorizontalPodAutoscalerSpec': { minReplicas: 1 },
  'batch.v1.CronJobSpec': {
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  },
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': { status: 'True' },
  'core.v1.ConfigMapVolumeSource': FILE_MODE,
  'core.v1.Container': (container) => ({
    imagePullPolicy: pullPolicyOf(stringAt(container, 'image')),
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  }),
  'core.v1.DownwardAPIVolumeSource': FILE_MODE,
  'core.v1.EndpointPort': TCP,
  'core.v1.HTTPGetAction': { path: '/', scheme: 'HTTP' },
  'core.v1.ObjectFieldSelector': { apiVersion: 'v1' },
  'core.v1.PersistentVolumeClaim': { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
  'core.v1.PersistentVolumeClaimSpec': { volumeMode: 'Filesystem' },
  'core.v1.PersistentVolumeClaimStatus': { phase: 'Pending' },
  'core.v1.PersistentVolumeSpec': { persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' },
  'core.v1.PodSpec': {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  },
  'core.v1.Probe': { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  'core.v1.ProjectedVolumeSource': FILE_MODE,
  'core.v1.Secret': { type: 'Opaque' },
  'core.v1.SecretVolumeSource': FILE_MODE,
  'core.v1.ServiceAccountTokenProjection': { expirationSeconds: 3600 },
  'core.v1.ServicePort': ({ port }) => ({ targetPort: port ?? 0 }),
  'core.v1.ServiceSpec': { type: 'ClusterIP', sessionAffinity: 'None' },
  'core.v1.Volume': (volume): JsonObject => (Object.keys(without(volume, 'name')).length > 0 ? {} : { emptyDir: {} }),
  'networking.v1.NetworkPolicyPort': TCP,
  'rbac.v1.RoleRef': { apiGroup: RBAC },
  'rbac.v1.Subject': ({ kind }): JsonObject => (kind === 'User' || kind === 'Group' ? { apiGroup: RBAC } : {}),
  'scheduling.v1.PriorityClass': { preemptionPolicy: 'PreemptLowerPriority' },
  'storage.v1.CSIDriverSpec': { attachRequired: true, volumeLifecycleModes: ['Persistent'] },
  'storage.v1.StorageClass': { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
};

/** In these types a zero counts as absent. Elsewhere only the empty string does. */
const ZERO_IS_ABSENT = new Set(['core.v1.Probe', 'core.v1.ServicePort']);

/** Fields that the server rewrites as it reads them. */
const conversions: Readonly<Record<string, (given: JsonObject) => JsonObject>> = {
  'batch.v1.Job': (job) => ({ ...job, spec: withJobDefaults(objectAt(job, 'spec') ?? {}) }),
  'core.v1.PodSpec': (spec) => {
    const account = spec.serviceAccountName || spec.serviceAccount;
    return account ? { ...spec, serviceAccount: account, serviceAccountName: account } : spec;
  },
  'core.v1.Secret': withStringDataEncoded,
};

export function completionOf(table: TypeTable): Completion {
  return (given, type) => {
    const struct = own(conversions, type)?.(given) ?? given;
    const more = own(defaults, type);
    const values = { ...table[type]?.defaults, ...(typeof more === 'function' ? more(struct) : more) };
    return filled(struct, values, ZERO_IS_ABSENT.has(type));
  };
}

function filled(struct: JsonObject, values: JsonObject, zeroIsAbsent = false): JsonObject {
  const missing = Object.entries(values).filter(([field, fallback]) => {
    const value = struct[field];
    return value == null || (value !== fallback && (value === '' || (value === 0 && zeroIsAbsent)));
  });
  return missing.length === 0 ? struct : { ...struct, ...Object.fromEntries(missing) };
}

/** The spec of a Job gets these, and the same struct in a CronJob does not. */
function withJobDefaults(spec: JsonObject): JsonObject {
  return filled(spec, {
    ...(spec.parallelism == null && { completions: 1 }),
    ...(spec.backoffLimitPerIndex == null && { backoffLimit: 6 }),
    parallelism: 1,
    completionMode: 'NonIndexed',
    suspend: false,
  });
}

function pullPolicyOf(image: string): string {
  const [tagged = '', digest] = image.split('@');
  const tag = /:([^:/]+)$/.exec(tagged)?.[1] ?? (digest === undefined ? 'latest' : '');
  return tag === 'latest' ? 'Always' : 'IfNotPresent';
}
