import { expect, it } from 'vitest';
import { explain } from '../../src/render/explain/explain.ts';
import { kclStep, lineOf } from '../diagnostics/support.ts';
import { bundleOf, composition, xr } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';

const given = { size: 30, tags: { team: 'a' }, zones: ['a'] };
const HEAD = `apiVersion = "db.example.org/v1"
kind = "Database"
metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "db"}`;
const database = (body) => `items = [{\n${HEAD}\n${body}\n}]`;
const schemas = 'schema Spec:\n    size?: int\n    tags?: {str:str}\n    zones?: [str]\n    region?: str\n';

// The line that must be named ends in "# here".
it.each([
  ['spread', 'spec.size', database('spec = {\n**_given # here\n}\nspec.region = "x"')],
  ['spread over a default', 'spec.size', database('spec = {\nsize: None\n**_given # here\n}')],
  ['spread, then merged into', 'spec.tags.team', database('spec = {\n**_given # here\ntags.tier = "x"\n}')],
  ['a sibling of a spread', 'spec.tags.tier', database('spec = {\n**_given\ntags.tier = "x" # here\n}')],
  ['assigned whole', 'spec.tags.team', database('spec = _given # here\nspec.tags.tier = "x"')],
  ['merged in whole', 'spec.size', database('spec.region = "x"\nspec: _given # here\nspec.port = 1')],
  ['left of |', 'spec.size', `_spec = _given | { # here\nregion = "x"\n}\n${database('spec = _spec')}`],
  ['right of |', 'spec.size', `_base = {region = "x"}\n_spec = _base | _given # here\n${database('spec = _spec')}`],
  ['beside a |=', 'spec.size', `_spec = _given\n_spec |= {region = "x"}\n${database('spec = _spec # here')}`],
  ['written in a base', 'spec.size', `_base = {size = 1} # here\n${database('spec = _base | {region = "x"}')}`],
  ['not replaced by None', 'spec.size', database('spec = {\nsize: 1 # here\nsize: None\n}')],
  ['a first item', 'spec.zones[0]', database('spec.zones = _given.zones # here\nspec.zones += ["b"]')],
  [
    'an appended item',
    'spec.zones[1]',
    database('spec.zones = ["a"]\nspec.zones += ["b"] # here\nspec.zones += ["c"]'),
  ],
  ['decoded', 'spec.a.b', database('spec = json.decode(\'{"a":{"b":1}}\') # here\nspec.a.c = 2')],
  ['spread into a schema', 'spec.size', schemas + database('spec = Spec {\nregion = "x"\n**_given # here\n}')],
  [
    'in a schema under |',
    'spec.size',
    `${schemas}_s = Spec {\nsize = 1 # here\n}\n${database('spec = _s | {region = "x"}')}`,
  ],
])('a field of KCL is traced to the line that supplied it: %s', async (_, field, code) => {
  const source = `import json\n_given = option("params").oxr.spec.given\n${code}\n`;
  const files = { 'xr.yaml': xr({ given }), 'composition.yaml': composition([kclStep(source)]) };
  const report = await renderFiles(files);
  expect(report.failure?.message).toBeUndefined();
  const { writes } = explain(report, { resource: 'db', field }, { sources: bundleOf(files), secrets: [] }).field;
  expect(lineOf(writes.at(-1))).toMatch(/# here$/);
});
