import { checkDns1035Label, checkDnsSubdomain } from '../../languages/formats/names.ts';
import { type Json, listAt, objectAt, stringAt, valueAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { type Flaw, flaw, repeatsIn, under } from './flaw.ts';

// The parts of a CRD besides its schemas. Their fields are taken to have the right types.

const COLUMN_CHOICES = Object.entries({
  type: ['string', 'integer', 'number', 'boolean', 'date'],
  format: ['int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password'],
});
const SCALE_ROOTS = Object.entries({
  specReplicasPath: ['.spec.'],
  statusReplicasPath: ['.status.'],
  labelSelectorPath: ['.spec.', '.status.'],
});

export function* groupFlaws(group: string): Iterable<Flaw> {
  if (checkDnsSubdomain(group).length > 0 || !group.includes('.'))
    yield flaw([], `"${group}" is not a domain name with a dot`, 'Use one in lower case, such as "example.org".');
}

export function* nameFlaws(names: Json | undefined): Iterable<Flaw> {
  for (const field of ['kind', 'plural', 'singular', 'listKind']) {
    const name = stringAt(names, field);
    if (name !== '' || field === 'kind' || field === 'plural')
      yield* labelFlaws([field], name, field === 'kind' || field === 'listKind');
  }
  for (const field of ['shortNames', 'categories']) {
    for (const [index, name] of listAt(names, field).entries()) yield* labelFlaws([field, index], stringAt(name));
  }
  if (stringAt(names, 'kind') === valueAt(names, 'listKind'))
    yield flaw(['listKind'], 'it is the same as the kind', 'Remove it.');
}

export function* versionFlaws(versions: readonly Json[]): Iterable<Flaw> {
  for (const index of repeatsIn(versions.map((version) => stringAt(version, 'name'))))
    yield flaw([index, 'name'], 'two versions have the same name', 'Rename or remove one.');
  for (const [index, version] of versions.entries()) yield* under([index], flawsOfVersion(version));
}

function* flawsOfVersion(version: Json): Iterable<Flaw> {
  yield* labelFlaws(['name'], stringAt(version, 'name'));
  const warning = valueAt(version, 'deprecationWarning');
  if (typeof warning === 'string' && valueAt(version, 'deprecated') !== true)
    yield flaw(['deprecationWarning'], 'the version is not deprecated', 'Set "deprecated: true", or remove it.');
  else if (warning === '' || [...stringAt(warning)].some((character) => character < ' '))
    yield flaw(
      ['deprecationWarning'],
      'it must be one line of text',
      'Write it on one line, with no break at its end.',
    );
  for (const [index, column] of listAt(version, 'additionalPrinterColumns').entries())
    yield* under(['additionalPrinterColumns', index], columnFlaws(column));
  for (const [field, roots] of SCALE_ROOTS) {
    const path = stringAt(version, 'subresources', 'scale', field);
    const isNeeded = field !== 'labelSelectorPath' && objectAt(version, 'subresources', 'scale') !== undefined;
    if ((path !== '' || isNeeded) && !roots.some((root) => path.startsWith(root)))
      yield flaw(['subresources', 'scale', field], `"${path}" is not allowed`, `Start it with ${roots.join(' or ')}`);
  }
}

function* columnFlaws(column: Json): Iterable<Flaw> {
  if (stringAt(column, 'name') === '') yield flaw(['name'], 'it is empty', 'Give the column a heading.');
  for (const [field, choices] of COLUMN_CHOICES) {
    const value = stringAt(column, field);
    if ((value !== '' || field === 'type') && !choices.includes(value))
      yield flaw([field], `a column cannot have the ${field} "${value}"`, `Use one of ${choices.join(', ')}.`);
  }
  if (!stringAt(column, 'jsonPath').startsWith('.'))
    yield flaw(['jsonPath'], 'it does not start with a dot', 'Write a path such as ".spec.size".');
}

export function* conversionFlaws(conversion: Json): Iterable<Flaw> {
  const [strategy, webhook] = [stringAt(conversion, 'strategy'), objectAt(conversion, 'webhook')];
  const versions = listAt(webhook, 'conversionReviewVersions');
  if (strategy === 'Webhook') {
    const addresses = ['url', 'service'].filter((field) => valueAt(webhook, 'clientConfig', field) !== undefined);
    if (addresses.length !== 1)
      yield flaw(['webhook', 'clientConfig'], 'it needs exactly one address', 'Give either "url" or "service".');
    else if (addresses[0] === 'url' && !/^https:\/\/./i.test(stringAt(webhook, 'clientConfig', 'url')))
      yield flaw(['webhook', 'clientConfig', 'url'], 'it is not an https address', 'Start it with "https://".');
    if (webhook && !versions.includes('v1') && !versions.includes('v1beta1'))
      yield flaw(['webhook', 'conversionReviewVersions'], 'the server speaks none of them', 'Add "v1".');
  } else if (strategy !== 'None') {
    yield flaw(['strategy'], `"${strategy}" is unknown`, 'Use None or Webhook.');
  } else if (webhook?.clientConfig !== undefined || versions.length > 0) {
    yield flaw(['webhook'], 'the strategy None has no webhook', 'Remove it, or set "strategy: Webhook".');
  }
}

function* labelFlaws(path: Path, name: string, allowsCapitals = false): Iterable<Flaw> {
  if (checkDns1035Label(allowsCapitals ? name.toLowerCase() : name).length === 0) return;
  const letters = allowsCapitals ? 'letters' : 'lower-case letters';
  yield flaw(path, `"${name}" is not a valid name`, `Use up to 63 ${letters}, digits and "-", starting with a letter.`);
}
