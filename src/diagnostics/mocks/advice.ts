import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath, setField } from '../../manifests/fieldpath.ts';
import { type JsonObject, objectAt } from '../../manifests/json.ts';
import { writeYaml } from '../../manifests/yaml/write.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Path } from '../../support/location.ts';
import { indented } from '../../support/text.ts';
import { STAND_IN, type Supply } from '../absent.ts';
import type { MadeUp } from './made-up.ts';

/** A path of a request in the user's terms, such as `status.atProvider.id of "db"`. */
export function describeRead(path: Path): string {
  const [root, section, key] = path;
  if (root === 'context') return `${formatFieldPath(path.slice(1))} of the context`;
  if (section === 'composite') return `${formatFieldPath(path.slice(3))} of the XR`;
  return key === undefined ? 'the observed resources' : describeField({ key: String(key), field: fieldOf(path) });
}

export function describeField({ key, field }: Pick<MadeUp, 'key' | 'field'>): string {
  return field.length === 0 ? `the observed resource "${key}"` : `${formatFieldPath(field)} of "${key}"`;
}

function fieldOf(path: Path): Path {
  return path.slice(path[3] === 'resource' ? 4 : 3);
}

/** A value for a path of a step's request, as the value that a mock would hold. */
export function asMocked({ path, value }: Pick<Supply, 'path' | 'value'>, { lastPass }: LiveComposite): MadeUp {
  const key = String(path[2]);
  const observed = objectAt(lastPass.reconciliation.observed?.resources?.[key]?.resource) ?? {};
  const field = fieldOf(path);
  const mocked =
    field[0] === 'connectionDetails' ? { field: [field[0], field[1] ?? 'key'], value: STAND_IN } : { field, value };
  return { key: lastPass.prefix + key, observed, ...mocked };
}

/** The first of these values that belongs to a nested XR, whose status cannot be mocked. */
export function ofNestedXr(values: readonly MadeUp[], { resources, lastPass }: LiveComposite): MadeUp | undefined {
  return values.find(({ key }) => resources.get(key.slice(lastPass.prefix.length))?.nested);
}

/** The advice to give mocks for some values. `live` is the XR whose step reads them. */
export function mockAdvice(values: readonly MadeUp[], live?: LiveComposite): string {
  const nested = live && ofNestedXr(values, live);
  if (nested) {
    return `"${nested.key}" is an XR. Under "mocks" in crosscheck.yaml, give its own resources the status that it takes this from.`;
  }
  const mocks = [...groupBy(values, ({ key }) => key)].map(([resource, group]) =>
    group.reduce<JsonObject>((mock, { field, value }) => setField(mock, field, value), { resource }),
  );
  return `Add this to crosscheck.yaml, with realistic values:\n${indented(writeYaml({ mocks }), 2).trimEnd()}`;
}
