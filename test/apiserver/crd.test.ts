import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeSchema } from '../../src/apiserver/crd/decode.ts';
import { schemaFlaws } from '../../src/apiserver/crd/schema-flaws.ts';
import recorded from './crd-verdicts.json' with { type: 'json' };

async function problemsOf(written) {
  const { schema, flaws } = decodeSchema(written);
  return (flaws.length > 0 ? flaws : await schemaFlaws(schema)).map(
    ({ path, problem }) => `${path.join('.')}: ${problem}`,
  );
}
const holding = (field) => ({ type: 'object', properties: { field } });
const withRule = (rule) =>
  holding({ type: 'object', properties: recorded.properties, 'x-kubernetes-validations': [{ rule }] });

// The verdicts are those of kube-apiserver 1.34.3, on a CRD whose one field has the schema or the rule.
describe('a schema for a CRD', () => {
  it.each(recorded.acceptedSchemas)('may be %j', async (schema) => {
    expect(await problemsOf(holding(schema))).toEqual([]);
  });
  it.each(recorded.refusedSchemas)('may not be %j, for: %s', async (schema, problem) => {
    expect(await problemsOf(holding(schema))).toEqual([expect.stringContaining(problem)]);
  });
  it.each(recorded.acceptedRules)('may have the rule %s', async (rule) => {
    expect(await problemsOf(withRule(rule))).toEqual([]);
  });
  it.each(recorded.refusedRules)('may not have the rule %s, for: %s', async (rule, problem) => {
    expect(await problemsOf(withRule(rule))).toEqual([expect.stringContaining(problem)]);
  });

  it('is judged without a crash, whatever its keywords hold', async () => {
    const keywords = 'type items properties default pattern required enum oneOf not additionalProperties rule a';
    const extensions = ['list-type', 'list-map-keys', 'validations'].map((name) => `x-kubernetes-${name}`);
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(fc.constantFrom(...keywords.split(' '), ...extensions), tie('value'), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('object', 'array', 'string', 'map', 'self', '(', 1, true, null),
        fc.array(tie('value'), { maxLength: 2 }),
        tie('schema'),
      ),
    }));
    await fc.assert(
      fc.asyncProperty(schema, async (field) => {
        await expect(problemsOf(holding({ type: 'object', ...field }))).resolves.toBeInstanceOf(Array);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
