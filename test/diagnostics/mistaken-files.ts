import { checkFiles } from '../support/check.ts';
import { autoReady, composition, templateStep, xr, xrd } from '../support/manifests.ts';
import { database, kclDatabase, kclStep, patchStep } from './support.ts';

/* Small repositories with room for one mistake. */

const HEAD = `---
apiVersion: db.example.org/v1
kind: Database
metadata:
  annotations:
    {{ setResourceNameAnnotation "db" }}
spec:
  forProvider:`;
const SPEC = { region: 'eu', size: 10, zones: ['a'], tags: { team: 'a' } };
const PROPERTIES = {
  region: { type: 'string' },
  size: { type: 'integer' },
  tags: { type: 'object', additionalProperties: { type: 'string' } },
  zones: { type: 'array', items: { type: 'string' } },
};

export const running = (step, spec?) => ({
  'xr.yaml': xr(SPEC),
  'composition.yaml': composition([step, autoReady], spec),
});
export const stepOf = (...lines) => templateStep('{{- $class := "x" }}', HEAD, ...lines.map((line) => `    ${line}`));
export const template = (...lines) => running(stepOf(...lines));
export const withInput = (fields) => running({ ...stepOf('a: b'), input: { ...stepOf('a: b').input, ...fields } });
export const kcl = (...lines) => running(kclStep(kclDatabase(...lines)));
export const patch = (fields) => running(patchStep([{ name: 'db', base: database, patches: [fields] }]));
export const transform = (fields) =>
  patch({ fromFieldPath: 'spec.region', toFieldPath: 'spec.a', transforms: [fields] });
export const defining = (properties) => ({
  'xrd.yaml': xrd({ spec: { properties: { ...PROPERTIES, ...properties } } }),
});
export const composingType = (apiVersion, kind) => ({
  ...running(stepOf('a: b'), { compositeTypeRef: { apiVersion, kind } }),
  ...defining({}),
});
export const filtering = (expression) => {
  const input = { apiVersion: 'cel.fn.crossplane.io/v1beta1', kind: 'Filters', filters: [{ name: 'db', expression }] };
  const filter = { step: 'filter', functionRef: { name: 'function-cel-filter' }, input };
  return { 'xr.yaml': xr(SPEC), 'composition.yaml': composition([stepOf('a: b'), filter]) };
};
export const testing = (test) => ({
  ...template('size: 1'),
  'crosscheck.yaml': { tests: [{ name: 'size', ...test }] },
});

export async function errorsOf(files) {
  const { diagnostics, cases } = await checkFiles(files);
  return [...diagnostics, ...cases.flatMap((found) => found.diagnostics)].filter(
    ({ severity }) => severity === 'error',
  );
}
