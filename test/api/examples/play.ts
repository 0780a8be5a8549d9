import assert from 'node:assert/strict';
import { EXAMPLE_IDS } from '../../../src/api/examples/requests.ts';
import { serve } from '../../support/forge-stand-ins.ts';
import { adminToken } from '../../support/service.ts';
import { operations, send } from '../suites/operations.ts';

/** Each needs what those before it make. All other operations with an example follow, but for those that take away. */
const FIRST = [
  'createProject',
  'createToken',
  'saveMember',
  'createRender',
  'createComparison',
  'createCheck',
  'approveCheck',
];
const LAST = ['withdrawApprovals', 'revokeToken', 'removeMember'];
const MAKERS = {
  createToken: 'tokens',
  saveMember: 'members',
  createRender: 'renders',
  createComparison: 'comparisons',
  createCheck: 'checks',
};

export const bodiesOf = ({ requestBody }) =>
  Object.values(requestBody?.content ?? {}).flatMap(({ examples = {} }) =>
    Object.values(examples).map(({ value }) => value),
  );

const isPlayable = (operation) => operation.method === 'GET' || bodiesOf(operation).length > 0;

/** Sends the requests of the OpenAPI document to a new service, and gives each reply with the examples' ids in it. */
export async function playExamples(service) {
  const named = (names) => names.map((name) => operations.find(({ operationId }) => operationId === name));
  const ends = new Set([...FIRST, ...LAST]);
  const between = operations.filter((operation) => isPlayable(operation) && !ends.has(operation.operationId));
  const forge = await startForge();
  /** An example's id, and the one that the service gave in its place. */
  const pairs = [];
  const swapped = (value, from, to) =>
    value && JSON.parse(pairs.reduce((text, pair) => text.replaceAll(pair[from], pair[to]), JSON.stringify(value)));
  const played = [];
  try {
    for (const operation of [...named(FIRST), ...between, ...named(LAST)]) {
      const { operationId, parameters = [] } = operation;
      const given = (place) =>
        Object.fromEntries(
          parameters.filter((one) => one.in === place && one.example).map((one) => [one.name, one.example]),
        );
      for (const body of operation.requestBody ? bodiesOf(operation) : [undefined]) {
        const request = swapped({ path: given('path'), query: given('query'), headers: given('header'), body }, 0, 1);
        const reply = await send(service, adminToken, operation, request);
        const id = EXAMPLE_IDS[MAKERS[operationId]];
        if (id && !pairs.some(([known]) => known === id)) pairs.push([id, reply.body.id]);
        played.push({ operation, status: reply.status, body: swapped(reply.body, 1, 0) });
        // No request may leave this machine, so the repository is moved before anything calls it.
        if (body?.repository)
          assert.equal(
            (await service.api.request('PATCH', '/v1/projects/platform', { body: { repository: forge.repository } }))
              .status,
            200,
          );
      }
    }
  } finally {
    await forge.stop();
  }
  return played;
}

/** A GitHub that knows no such repository. */
async function startForge() {
  const { origin, stop } = await serve(() => ({ status: 404, body: { message: 'Not Found' } }));
  return { stop, repository: { forge: 'github', cloneUrl: `${origin}/acme/compositions`, token: 'THE_ACCESS_TOKEN' } };
}
