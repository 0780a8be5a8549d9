import { checkDns1035Label, checkDnsLabel, checkDnsSubdomain } from '../../../languages/formats/names.ts';
import { listAt, stringAt } from '../../../manifests/json.ts';
import { distinct, type Field } from './field.ts';
import { labelSelector, labels } from './labels.ts';
import { checkPortName, port, protocol } from './ports.ts';

export function service(root: Field): void {
  const spec = root.at('spec');
  const [type, oldType] = [spec.at('type').text, stringAt(spec.old, 'type')];
  spec.at('type').oneOf('ClusterIP', 'ExternalName', 'LoadBalancer', 'NodePort');
  spec.at('sessionAffinity').oneOf('ClientIP', 'None');
  labels(spec.at('selector'));
  servicePorts(spec.at('ports').items, type === 'ClusterIP' && (oldType === '' || oldType === type));
  // A load balancer's controller may fill in a class that is left out.
  const balancer = spec.at('loadBalancerClass');
  if (type === 'LoadBalancer' && oldType === type && balancer.old) balancer.immutable();

  const address = spec.at('clusterIP');
  if (type === 'ExternalName') {
    if (address.isSet && address.value !== address.old) address.forbidden('may not be set for ExternalName services');
    const name = spec.at('externalName');
    if (name.required()) name.named((host) => checkDnsSubdomain(host.replace(/\.$/, '')));
    return;
  }
  const given = address.text || spec.at('clusterIPs', 0).text;
  const had = stringAt(address.old) || stringAt(listAt(spec.old, 'clusterIPs')[0]);
  // An address that is left out stays as it is.
  if ((given || had) !== 'None') spec.at('ports').required();
  else if (type !== 'ClusterIP') address.invalid(`may not be set to 'None' for ${type} services`);
  // One that the server allocated is not known, but it is not `None`.
  const changes = address.isSet && address.text !== had && (had !== '' || address.text === 'None');
  if (root.isUpdate && oldType !== 'ExternalName' && changes) address.invalid('may not change once set');
}

export function ingress(root: Field): void {
  const spec = root.at('spec');
  if (spec.at('defaultBackend').isSet) backend(spec.at('defaultBackend'));
  else spec.at('rules').required('either `defaultBackend` or `rules` must be specified');
  if (spec.at('ingressClassName').value === '') spec.at('ingressClassName').required();
  spec.at('ingressClassName').named(checkDnsSubdomain);
  for (const rule of spec.at('rules').items) {
    rule.at('host').named(checkHost);
    if (rule.at('http').isSet) rule.at('http', 'paths').required();
    for (const item of rule.at('http', 'paths').items) {
      const [path, type] = [item.at('path'), item.at('pathType')];
      if (type.required('pathType must be specified')) type.oneOf('Exact', 'ImplementationSpecific', 'Prefix');
      const needsPath = path.isSet || type.text === 'Exact' || type.text === 'Prefix';
      if (needsPath && !path.text.startsWith('/')) path.invalid('must be an absolute path');
      backend(item.at('backend'));
    }
  }
  for (const tls of spec.at('tls').items) for (const host of tls.at('hosts').items) host.named(checkHost);
}

export function networkPolicy(root: Field): void {
  const spec = root.at('spec');
  labelSelector(spec.at('podSelector'));
  for (const type of spec.at('policyTypes').items) type.oneOf('Ingress', 'Egress');
  for (const rule of [...spec.at('ingress').items, ...spec.at('egress').items]) {
    for (const item of rule.at('ports').items) {
      protocol(item.at('protocol'));
      if (item.at('port').isSet) port(item.at('port'));
    }
  }
}

/** The server itself drops node ports when a Service stops being of a type that has them. */
function servicePorts(ports: readonly Field[], forbidsNodePorts: boolean): void {
  for (const item of ports) {
    if (ports.length > 1) item.at('name').required();
    item.at('name').named(checkDnsLabel);
    port(item.at('port'));
    if (item.at('targetPort').value !== item.at('port').number) port(item.at('targetPort'));
    protocol(item.at('protocol'));
    if (item.at('nodePort').number !== 0 && forbidsNodePorts)
      item.at('nodePort').forbidden("may not be used when `type` is 'ClusterIP'");
  }
  distinct(ports.map((item) => item.at('name')));
}

function checkHost(host: string): string[] {
  return checkDnsSubdomain(host.replace(/^\*\./, ''));
}

function backend(field: Field): void {
  if (field.at('resource').isSet || !field.at('service').required('resource or service backend is required')) return;
  const [name, portName, portNumber] = [
    field.at('service', 'name'),
    field.at('service', 'port', 'name'),
    field.at('service', 'port', 'number'),
  ];
  if (name.required()) name.named(checkDns1035Label);
  portName.named(checkPortName);
  if (!portName.isSet) port(portNumber);
  else if (portNumber.number !== 0) field.invalid('cannot set both port name & port number');
}
