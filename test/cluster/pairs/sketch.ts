import {
  cloud,
  composition,
  copy,
  EXTERNAL_NAME,
  emit,
  GROUP,
  onceReady,
  patchStep,
  readyStep,
  templateStep,
  when,
  xrd,
} from './kit.ts';

const formatted = (string) => ({ transforms: [{ type: 'string', string }] });

/** Where a field's value comes from: as a template says it, and as a patch does. */
const SOURCES = {
  literal: { value: (word) => word },
  list: { value: (word) => [word, 'white'] },
  map: { value: (word) => ({ [word]: 'on', shared: word }) },
  size: { action: () => '$xr.spec.size', from: 'spec.size' },
  region: { action: (word) => `$xr.spec.region | default \`${word}\``, from: 'spec.region' },
  count: { action: () => '$xr.spec.count', from: 'spec.count' },
  upper: {
    action: () => 'upper $xr.spec.size',
    from: 'spec.size',
    patch: () => formatted({ type: 'Convert', convert: 'ToUpper' }),
  },
  prefixed: {
    action: (word) => `printf \`${word}-%s\` $xr.spec.size`,
    from: 'spec.size',
    patch: (word) => formatted({ type: 'Format', fmt: `${word}-%s` }),
  },
  address: { action: () => 'dig `status` `address` `pending` $xr', from: 'status.address' },
};

function manifestOf({ kind, label, externalName }, forProvider) {
  const metadata = {
    labels: label && { colour: label },
    annotations: externalName && { [EXTERNAL_NAME]: externalName },
  };
  return cloud(kind, forProvider, { metadata });
}

function templated(resource) {
  const { key, gate, fields } = resource;
  const values = Object.entries(fields).map(([name, { source, word }]) => [
    name,
    SOURCES[source].value?.(word) ?? `<<${SOURCES[source].action(word)}>>`,
  ]);
  const document = emit(gate?.times ? `${key}-{{ $index }}` : key, manifestOf(resource, Object.fromEntries(values)));
  if (gate?.times) return `{{- range $index := until (int $xr.spec.count) }}\n${document}\n{{- end }}`;
  if (gate?.ready) return onceReady(gate.ready, document);
  return gate ? when('$xr.spec.backup', document) : document;
}

/** The first resource also reports the XR's address, which others may read a reconcile later. */
function patched(resource, index) {
  const fields = Object.entries(resource.fields).map(([name, { source, word }]) => ({
    name,
    word,
    ...SOURCES[source],
  }));
  const fixed = fields.filter(({ value }) => value).map(({ name, word, value }) => [name, value(word)]);
  const policy = resource.gate ? { policy: { fromFieldPath: 'Required' } } : {};
  const patches = fields
    .filter(({ from }) => from)
    .map(({ name, word, from, patch }) => copy(from, `spec.forProvider.${name}`, { ...patch?.(word), ...policy }));
  const report = copy('status.atProvider.host', 'status.address', { type: 'ToCompositeFieldPath' });
  return {
    name: resource.key,
    base: manifestOf(resource, { ...Object.fromEntries(fixed), host: `${resource.key}.example.org` }),
    patches: index === 0 ? [...patches, report] : patches,
  };
}

function pipelineOf({ resources }, ...morePieces) {
  const pieces = [...resources.filter(({ isPatched }) => !isPatched).map(templated), ...morePieces];
  const patches = resources.filter(({ isPatched }) => isPatched).map(patched);
  return [pieces.length > 0 && templateStep(pieces), patches.length > 0 && patchStep(patches), readyStep()].filter(
    Boolean,
  );
}

const NESTED_XR = emit('part', {
  apiVersion: `${GROUP}/v1`,
  kind: 'XPart',
  spec: { size: '<<$xr.spec.size>>', count: '<<$xr.spec.count>>', backup: '<<$xr.spec.backup>>' },
});

/** A generated sketch as options for `pair`. The nested kind is defined by `part` even where no XR of it is composed. */
export function optionsOf({ flavour, spec, outer, inner }, part) {
  const partFlavour = flavour === 'claim' ? 'legacy' : flavour;
  return {
    flavour,
    xr: { spec },
    pipeline: inner ? pipelineOf(outer, NESTED_XR) : pipelineOf(outer),
    more: part ? [xrd(partFlavour, 'XPart'), composition(pipelineOf(part), { name: 'PAIR-part', kind: 'XPart' })] : [],
  };
}
