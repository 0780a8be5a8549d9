import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { openapi } from '../../support/client.ts';
import { embeddedService } from '../../support/service.ts';
import { operations } from '../suites/operations.ts';
import { bodiesOf, playExamples } from './play.ts';

/** Every example under a part of the document, with the steps to the schema that it is for. */
function* examplesIn(part, steps = []) {
  if (typeof part !== 'object' || part === null) return;
  const { example, examples, ...rest } = part;
  if (example !== undefined) yield [example, [...steps, 'schema']];
  if (Array.isArray(examples)) yield* examples.map((value) => [value, steps]);
  else yield* Object.values(examples ?? {}).map(({ value }) => [value, [...steps, 'schema']]);
  for (const [step, inner] of Object.entries(rest)) yield* examplesIn(inner, [...steps, step]);
}

it('every example fits its schema; `npm run openapi-examples` records the replies again', () => {
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(openapi, 'openapi');
  const examples = [...examplesIn(openapi)];
  for (const [example, steps] of examples) {
    const validate = ajv.getSchema(
      `openapi#/${steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/')}`,
    );
    expect.soft(validate(example) || validate.errors, steps.join(' ')).toBe(true);
  }
  expect(examples.map(([, steps]) => steps.at(-1))).toEqual(expect.arrayContaining(['schema', 'Check', 'Render']));
});

it('every body that people write has an example', () => {
  const lacking = operations.filter((operation) => operation.requestBody && bodiesOf(operation).length === 0);
  expect(lacking.map(({ operationId }) => operationId)).toEqual(['createPackedSnapshot']);
});

it('the service takes every request as it is shown, and it does what its title says', async () => {
  const played = await playExamples(await embeddedService().start());
  expect(played.filter(({ status }) => status >= 300).map(({ body }) => body)).toEqual([]);
  const repliesTo = (name) => played.filter(({ operation }) => operation.operationId === name).map(({ body }) => body);
  expect(repliesTo('createRender')).toMatchObject([{ status: 'succeeded' }, { status: 'succeeded' }]);
  expect(repliesTo('createCheck')).toMatchObject([
    { verdict: 'needs-approval', summary: expect.stringContaining('loses BucketVersioning') },
  ]);
  expect(repliesTo('approveCheck')).toMatchObject([{ verdict: 'passed' }]);
});
