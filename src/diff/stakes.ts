import { type JsonObject, jsonEqual, objectAt, stringAt, without } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, groupOf, kindOf, namespaceOf } from '../manifests/kubernetes.ts';
import type { Stake } from './change.ts';

/** Kinds that only route, permit or configure, by API group. Any other is taken to hold data. */
const WITHOUT_DATA: readonly (readonly [group: RegExp, kind: RegExp])[] = [
  [/^$/, /^(Service|ServiceAccount|LimitRange|ResourceQuota)$/],
  [/^apps$/, /^(Deployment|DaemonSet)$/],
  [/^(autoscaling|policy|(rbac\.authorization|networking|gateway\.networking)\.k8s\.io)$/, /^/],
  [/^iam\.aws\./, /^(Role|Policy|InstanceProfile|\w+Policy|\w*Attachment|\w*Membership)$/],
  [
    /^ec2\.aws\./,
    /^(SecurityGroup\w*|Route|\w*RouteTable\w*|NetworkACL\w*|Subnet|InternetGateway|NATGateway|VPCEndpoint\w*)$/,
  ],
  [/^s3\.aws\./, /^Bucket(Policy|ACL|PublicAccessBlock|OwnershipControls|CorsConfiguration|Notification)$/],
  [/^(rds|elasticache|docdb)\.aws\./, /(Subnet|Parameter|Option)Group$/],
  [/^elbv2\.aws\./, /^LB(Listener\w*|TargetGroup\w*)$/],
  [/^route53\.aws\./, /^Record$/],
  [/\.gcp\./, /IAM(Member|Binding|Policy)$/],
  [/^compute\.gcp\./, /^(Firewall|Route|Router\w*|Subnetwork)$/],
  [/\.azure\./, /^(RoleAssignment|\w*FirewallRule|SecurityGroup|SecurityRule|Route|RouteTable|Subnet\w*)$/],
];

export function isUsage(object: JsonObject): boolean {
  const { kind } = object;
  return (
    (kind === 'Usage' || kind === 'ClusterUsage') &&
    /^(apiextensions|protection)\.crossplane\.io\//.test(apiVersionOf(object))
  );
}

/** A Usage with a `by` ends when that resource does. One without forbids the deletion for good. */
export function onlyOrdersDeletion(object: JsonObject): boolean {
  return isUsage(object) && objectAt(object, 'spec', 'by') !== undefined;
}

export function wrappedBy(object: JsonObject): JsonObject | undefined {
  const isWrapper = /^Object\.kubernetes\.(m\.)?crossplane\.io$/.test(groupKindOf(object));
  return isWrapper ? objectAt(object, 'spec', 'forProvider', 'manifest') : undefined;
}

/** What deleting an object puts at stake, if that is known not to be data. */
export function stakeOf(object: JsonObject): Stake | undefined {
  if (isUsage(object)) return onlyOrdersDeletion(object) ? 'order' : 'protection';
  const real = wrappedBy(object) ?? object;
  const [group, kind] = [groupOf(apiVersionOf(real)), kindOf(real)];
  // A platform's own XRs may have any group and kind, and compose anything.
  const isKnown = !/\.(aws|gcp|azure)\./.test(group) || /^\w+\.\w+\.(m\.)?(upbound|crossplane)\.io$/.test(group);
  return isKnown && kind !== '' && WITHOUT_DATA.some(([groups, kinds]) => groups.test(group) && kinds.test(kind))
    ? 'no-data'
    : undefined;
}

/** Whether one Usage forbids for good the deletion that another did. */
export function keepsProtection(old: JsonObject, next: JsonObject): boolean {
  const isProtecting = [old, next].every((usage) => stakeOf(usage) === 'protection');
  return isProtecting && namespaceOf(old) === namespaceOf(next) && !liftsProtection(old, next);
}

/** Whether an update makes a Usage stop protecting what it did. */
export function liftsProtection(before: JsonObject, after: JsonObject): boolean {
  if (!isUsage(before) || onlyOrdersDeletion(before)) return false;
  const targetOf = (usage: JsonObject): JsonObject => {
    const of = objectAt(usage, 'spec', 'of') ?? {};
    return { ...without(of, 'apiVersion'), group: groupOf(stringAt(of, 'apiVersion')) };
  };
  return onlyOrdersDeletion(after) || !jsonEqual(targetOf(before), targetOf(after));
}
