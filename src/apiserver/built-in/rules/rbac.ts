import { checkDnsSubdomain } from '../../../languages/formats/names.ts';
import type { Field } from './field.ts';

const GROUP = 'rbac.authorization.k8s.io';

export function role(root: Field): void {
  for (const rule of root.at('rules').items) {
    rule.at('verbs').required('verbs must contain at least one value');
    const urls = rule.at('nonResourceURLs');
    if (!urls.isSet) {
      rule.at('apiGroups').required('resource rules must supply at least one api group');
      rule.at('resources').required('resource rules must supply at least one resource');
    } else if (root.at('kind').text === 'Role') {
      urls.invalid('namespaced rules cannot apply to non-resource URLs');
    } else if (rule.at('apiGroups').isSet || rule.at('resources').isSet) {
      urls.invalid('rules cannot apply to both regular resources and non-resource URLs');
    }
  }
}

export function roleBinding(root: Field): void {
  const isNamespaced = root.at('kind').text === 'RoleBinding';
  const reference = root.at('roleRef');
  reference.at('apiGroup').oneOf(GROUP);
  if (reference.at('kind').required()) reference.at('kind').oneOf(...(isNamespaced ? ['Role'] : []), 'ClusterRole');
  reference.at('name').required();
  reference.immutable('cannot change roleRef');
  for (const subject of root.at('subjects').items) {
    subject.at('name').required();
    if (subject.at('kind').required()) subject.at('kind').oneOf('ServiceAccount', 'User', 'Group');
    const isAccount = subject.at('kind').text === 'ServiceAccount';
    subject.at('apiGroup').oneOf(isAccount ? '' : GROUP);
    if (isAccount) subject.at('name').named(checkDnsSubdomain);
    if (isAccount && !isNamespaced) subject.at('namespace').required();
  }
}
