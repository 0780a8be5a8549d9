import { checkDnsLabel, checkDnsSubdomain } from '../../../languages/formats/names.ts';
import { compareAmounts } from '../quantities.ts';
import { checkDataKey } from './data.ts';
import { distinct, type Field } from './field.ts';
import { checkPortName, port, protocol } from './ports.ts';

const PROBE_HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc'];
const STANDARD_RESOURCE = /^(cpu|memory|ephemeral-storage|hugepages-.*|.*\/.*)$/;

export function container(field: Field, volumes: ReadonlySet<string>): void {
  if (field.at('name').required()) field.at('name').named(checkDnsLabel);
  field.at('image').required();
  field.at('imagePullPolicy').oneOf('Always', 'IfNotPresent', 'Never');
  field.at('terminationMessagePolicy').oneOf('File', 'FallbackToLogsOnError');
  ports(field.at('ports').items);
  field.at('env').items.forEach(variable);
  field.at('envFrom').items.forEach(variableSource);
  for (const mount of field.at('volumeMounts').items) {
    const name = mount.at('name');
    if (name.required() && !volumes.has(name.text)) name.refuse({ type: 'FieldValueNotFound', value: name.text });
    mount.at('mountPath').required();
    if (mount.at('subPath').text.startsWith('/')) mount.at('subPath').invalid('must be a relative path');
  }
  resources(field.at('resources'));
  for (const name of ['livenessProbe', 'readinessProbe', 'startupProbe'])
    probe(field.at(name), name !== 'readinessProbe');
  for (const id of ['runAsUser', 'runAsGroup']) field.at('securityContext', id).between(0, 2 ** 31 - 1);
}

/** Exactly one of some fields has to be there. */
export function oneField(parent: Field, names: readonly string[], what: string): void {
  const [first, second] = names.filter((name) => parent.at(name).isSet);
  if (first === undefined) parent.refuse({ type: 'FieldValueRequired', detail: `must specify a ${what}` });
  if (second !== undefined) parent.at(second).forbidden(`may not specify more than 1 ${what}`);
}

function ports(all: readonly Field[]): void {
  for (const item of all) {
    item.at('name').named(checkPortName);
    port(item.at('containerPort'));
    if (item.at('hostPort').number !== 0) port(item.at('hostPort'));
    protocol(item.at('protocol'));
  }
  distinct(all.map((item) => item.at('name')));
}

function variable(field: Field): void {
  const [name, source] = [field.at('name'), field.at('valueFrom')];
  if (name.required() && /[^ -<>-~]/.test(name.text)) {
    name.invalid("a valid environment variable name must consist only of printable ASCII characters other than '='");
  }
  if (!source.isSet) return;
  if (field.at('value').isSet) source.invalid('may not be specified when `value` is not empty');
  oneField(source, source.keys, 'source');
  if (source.at('fieldRef').isSet) source.at('fieldRef', 'fieldPath').required();
  for (const reference of [source.at('configMapKeyRef'), source.at('secretKeyRef')]) {
    if (!reference.isSet) continue;
    if (reference.at('name').required()) reference.at('name').named(checkDnsSubdomain);
    if (reference.at('key').required()) reference.at('key').named(checkDataKey);
  }
}

function variableSource(field: Field): void {
  const sources = ['configMapRef', 'secretRef'];
  oneField(field, sources, 'source');
  for (const source of sources) if (field.at(source).isSet) field.at(source, 'name').required();
}

function resources(field: Field): void {
  for (const amounts of [field.at('limits'), field.at('requests')]) {
    for (const name of amounts.keys) {
      if (!STANDARD_RESOURCE.test(name)) amounts.at(name).invalid('must be a standard resource for containers', name);
      if (compareAmounts(amounts.at(name).value, 0) < 0) amounts.at(name).invalid('must be greater than or equal to 0');
    }
  }
  for (const name of field.at('requests').keys) {
    const [request, limit] = [field.at('requests', name), field.at('limits', name)];
    if (compareAmounts(request.value, limit.value) > 0) {
      request.invalid(`must be less than or equal to ${name} limit of ${limit.text}`);
    }
  }
}

function probe(field: Field, mustPassAtOnce: boolean): void {
  if (!field.isSet) return;
  oneField(field, PROBE_HANDLERS, 'handler type');
  if (field.at('exec').isSet) field.at('exec', 'command').required();
  for (const handler of PROBE_HANDLERS.slice(1)) if (field.at(handler).isSet) port(field.at(handler, 'port'));
  field.at('httpGet', 'scheme').oneOf('HTTP', 'HTTPS');
  for (const name of [
    'initialDelaySeconds',
    'timeoutSeconds',
    'periodSeconds',
    'successThreshold',
    'failureThreshold',
  ]) {
    field.at(name).atLeast(0);
  }
  if (mustPassAtOnce && field.at('successThreshold').number > 1) field.at('successThreshold').invalid('must be 1');
}
