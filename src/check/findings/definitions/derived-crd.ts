import { decodeSchema, type Stray } from '../../../apiserver/crd/decode.ts';
import { type Flaw, flaw, under } from '../../../apiserver/crd/flaw.ts';
import { schemaFlaws } from '../../../apiserver/crd/schema-flaws.ts';
import { conversionFlaws, groupFlaws, nameFlaws, versionFlaws } from '../../../apiserver/crd/serving.ts';
import { compositeSchema } from '../../../engine/composite-schema.ts';
import { scopeOf } from '../../../engine/definition.ts';
import { type JsonObject, listAt, mapValues, objectAt, stringAt, valueAt } from '../../../manifests/json.ts';
import { nameOf } from '../../../manifests/kubernetes.ts';

/** Of what is written on `spec` and `status` themselves, Crossplane copies only this. */
const COPIED = ['required', 'oneOf', 'x-kubernetes-validations'];
/** Stands for each of Crossplane's own fields. A rule sees it as `dyn`, so that no reading of it is refused. */
const OWN_FIELD = { 'x-kubernetes-int-or-string': true };

/** Why the CRDs that Crossplane derives from an admitted XRD are refused, with paths into the XRD. */
export async function derivedCrdFindings(xrd: JsonObject): Promise<{ flaws: Flaw[]; strays: Stray[] }> {
  const flaws = [...namingFlaws(xrd), ...under(['spec'], servingFlaws(objectAt(xrd, 'spec') ?? {}))];
  const strays: Stray[] = [];
  for (const [index, version] of listAt(xrd, 'spec', 'versions').entries()) {
    const path = ['spec', 'versions', index, 'schema', 'openAPIV3Schema'];
    const written = objectAt(version, 'schema', 'openAPIV3Schema');
    if (written === undefined) {
      flaws.push(flaw(path.slice(0, 3), 'it has no schema', 'Add "schema.openAPIV3Schema", with "type: object".'));
      continue;
    }
    const decoded = decodeSchema(written);
    const found = decoded.flaws.length > 0 ? decoded.flaws : await schemaFlaws(derivedSchema(decoded.schema, xrd));
    flaws.push(...under(path, found));
    strays.push(...decoded.strays.map((stray) => ({ ...stray, path: [...path, ...stray.path] })));
  }
  return { flaws, strays };
}

function* namingFlaws(xrd: JsonObject): Iterable<Flaw> {
  const [names, claimNames] = [objectAt(xrd, 'spec', 'names'), objectAt(xrd, 'spec', 'claimNames')];
  const name = `${stringAt(names, 'plural')}.${stringAt(xrd, 'spec', 'group')}`;
  // A name is not to be made from a plural or a group that has a flaw of its own.
  const isSound = name === name.toLowerCase() && [...groupFlaws(stringAt(xrd, 'spec', 'group'))].length === 0;
  if (nameOf(xrd) !== name && isSound)
    yield flaw(['metadata', 'name'], `it must be "${name}"`, 'Join the plural and the group.');
  yield* under(['spec', 'names'], nameFlaws(names));
  if (claimNames === undefined) return;
  yield* under(['spec', 'claimNames'], nameFlaws(claimNames));
  for (const field of ['kind', 'plural', 'singular', 'listKind']) {
    if (stringAt(claimNames, field) !== '' && claimNames[field] === names?.[field])
      yield flaw(['spec', 'claimNames', field], "it is the XR's too", 'Give the claim names of its own.');
  }
}

function* servingFlaws(spec: JsonObject): Iterable<Flaw> {
  const versions = listAt(spec, 'versions');
  const referenceable = versions.flatMap((version, index) => (valueAt(version, 'referenceable') ? [index] : []));
  if (referenceable.length !== 1) {
    yield flaw(
      referenceable[1] === undefined ? ['versions'] : ['versions', referenceable[1], 'referenceable'],
      `exactly one version must be referenceable, not ${referenceable.length}`,
      'Set "referenceable: true" on the version that Compositions use, and false on the others.',
    );
  }
  yield* under(['group'], groupFlaws(stringAt(spec, 'group')));
  yield* under(['versions'], versionFlaws(versions));
  if (spec.conversion !== undefined) yield* under(['conversion'], conversionFlaws(spec.conversion));
}

function derivedSchema(written: JsonObject, xrd: JsonObject): JsonObject {
  const bare = compositeSchema({}, scopeOf(xrd) === 'LegacyCluster' ? 'legacy' : 'modern', '');
  const section = (name: string, copied: readonly string[]): JsonObject => {
    const given = objectAt(written, 'properties', name) ?? {};
    const own = mapValues(objectAt(bare, 'properties', name, 'properties') ?? {}, () => OWN_FIELD);
    return { ...only(given, copied), type: 'object', properties: { ...objectAt(given, 'properties'), ...own } };
  };
  return {
    ...only(written, ['x-kubernetes-validations']),
    type: 'object',
    properties: {
      ...objectAt(bare, 'properties'),
      spec: section('spec', [...COPIED, 'x-kubernetes-preserve-unknown-fields']),
      status: section('status', COPIED),
    },
  };
}

function only(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => keywords.includes(keyword)));
}
