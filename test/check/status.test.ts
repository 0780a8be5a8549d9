import { describe, expect, it } from 'vitest';
import { checkFiles, checkTemplates, composing } from '../support/check.ts';
import { composition, managed, xr, xrd } from '../support/manifests.ts';

const status = (fields) => `---\napiVersion: example.org/v1\nkind: XApp\nstatus: { ${fields} }`;
const output = (name, otherwise) =>
  `{{ dig "resources" "db" "resource" "status" "atProvider" "${name}" "${otherwise}" .observed | quote }}`;
const phases = { type: 'string', enum: ['Pending', 'Ready'] };

function declaring(properties, required?) {
  const definition = xrd({ status: properties });
  Object.assign(definition.spec.versions[0].schema.openAPIV3Schema.properties.status, { required });
  return definition;
}

async function findingsOf(composed, definition) {
  const { only } = await checkFiles({ 'xr.yaml': xr(), 'c.yaml': composed, 'xrd.yaml': definition });
  return only.diagnostics
    .filter(({ code }) => code.endsWith('-status'))
    .map(({ severity, code }) => `${severity} ${code}`);
}

describe("an XR's status", () => {
  it.each([
    ['phase: Available', declaring({ phase: phases }), ['error invalid-status']],
    ['count: 3', declaring({ count: { type: 'string' } }), ['error invalid-status']],
    ['ids: []', declaring({ ids: { type: 'array', minItems: 1, items: phases } }), ['error invalid-status']],
    ['', declaring({ phase: phases }, ['phase']), ['error invalid-status']],
    ['phase: Ready', declaring({}), ['error undeclared-status']],
    ['phase: Ready', declaring({ phase: phases }, ['phase']), []],
    [`id: ${output('id', '')}`, declaring({ id: { type: 'string', pattern: '^db-[0-9]{17}$' } }), []],
    [`phase: ${output('state', 'Unknown')}`, declaring({ phase: phases }), []],
    [
      `phase: Up, id: ${output('id', '')}`,
      declaring({ phase: phases, id: { type: 'string' } }),
      ['error invalid-status'],
    ],
  ])('{ %s } is judged by the XRD, and not by the mocks (%#)', async (fields, definition, findings) => {
    expect(await findingsOf(composing(managed('db'), status(fields)), definition)).toEqual(findings);
  });

  it('in mode Resources loses an undeclared field, and may wait for an output', async () => {
    const back = (from, to) => ({ type: 'ToCompositeFieldPath', fromFieldPath: from, toFieldPath: `status.${to}` });
    const patches = [back('kind', 'kind'), back('status.atProvider.state', 'phase')];
    const resources = [{ name: 'db', base: { apiVersion: 'db.example.org/v1', kind: 'Database' }, patches }];
    const legacy = composition(undefined, { mode: 'Resources', resources });
    expect(await findingsOf(legacy, declaring({ phase: phases }, ['phase']))).toEqual(['warning undeclared-status']);
  });

  it('fails only the change that breaks it', async () => {
    const common = { 'xrd.yaml': declaring({ phase: phases }) };
    const [good, bad] = [status('phase: Ready'), status('phase: Up')];
    expect((await checkTemplates(good, bad, common)).verdict).toBe('failed');
    expect((await checkTemplates(bad, [bad, managed('db')], common)).verdict).toBe('passed');
  });
});
