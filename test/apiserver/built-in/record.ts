/**
 * Puts generated applies to a real API server and to Crosscheck, and prints where they differ:
 * `tsx record.ts SERVER SEED COUNT [FILE]`. SERVER is the address of `kubectl proxy` for a throwaway cluster without
 * controllers. FILE gets the server's answers.
 */
import { writeFileSync } from 'node:fs';
import { fieldAt, walk } from '../../../src/functions/paths.ts';
import { acceptance, generateCases, objectsOf, predict } from './cases.ts';
import { samples } from './samples.ts';

const [server, seed, count, file] = process.argv.slice(2);
if (count === undefined) throw new Error('usage: record.ts SERVER SEED COUNT [FILE]');

async function send(method, path, type, body) {
  const response = await fetch(new URL(path, server), {
    method,
    headers: { 'content-type': type },
    body: JSON.stringify(body),
  });
  return { status: response.status, ok: response.ok, body: await response.json() };
}

async function ask(testCase) {
  const objects = objectsOf(testCase);
  const { apiVersion, kind } = objects[0];
  const scope = objectsOf({ ...testCase, edits: [[]] })[0].metadata.namespace ? 'namespaces/default/' : '';
  const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${scope}${samples[testCase.sample].plural}/${testCase.name}`;
  const replies = [];
  for (const object of objects) {
    replies.push(
      await send('PATCH', `${path}?fieldManager=crosscheck&force=true`, 'application/apply-patch+yaml', object),
    );
  }
  const created = replies.findLast(({ ok }) => ok)?.body;
  if (created) {
    await send('DELETE', path, 'application/json', { propagationPolicy: 'Background', gracePeriodSeconds: 0 });
    // No controller is there to release it.
    if (created.metadata.finalizers)
      await send('PATCH', path, 'application/merge-patch+json', { metadata: { finalizers: null } });
    if (kind === 'Namespace')
      await send('PUT', `${path}/finalize`, 'application/json', {
        apiVersion,
        kind,
        metadata: { name: testCase.name },
      });
  }
  return replies;
}

/** The paths at which Crosscheck stores a value that the server does not. */
function wrongValues({ complete }, real) {
  return [...walk(complete.object)]
    .filter(([path, value]) => {
      return value && typeof value !== 'object' && value !== fieldAt(real, path);
    })
    .map(([path]) => path.join('.'));
}

function compare(real, { answer, stored, refusal }) {
  if (refusal)
    return real.ok
      ? ['falsely refused', refusal.message]
      : real.status === answer
        ? ['refused']
        : ['refused otherwise', real.body.message];
  if (!real.ok) return ['missed', real.body.message];
  const wrong = wrongValues(stored, real.body);
  return wrong.length === 0 && answer === acceptance(real.body)
    ? ['accepted']
    : ['stored otherwise', wrong.join(', ') || 'owned fields'];
}

// A Pod needs it, and no controller is there to make it.
await send('POST', '/api/v1/namespaces/default/serviceaccounts', 'application/json', { metadata: { name: 'default' } });

const totals = {};
const lines = [];
for (const testCase of generateCases(Number(seed), Number(count))) {
  const [replies, predicted] = [await ask(testCase), await predict(testCase)];
  let missed: number | undefined;
  for (const [index, reply] of replies.entries()) {
    const [result, detail] = compare(reply, predicted[index]);
    totals[result] = (totals[result] ?? 0) + 1;
    if (detail)
      console.log(
        result,
        samples[testCase.sample].object.kind,
        index,
        JSON.stringify(testCase.edits),
        detail.slice(0, 240).split('\n')[0],
      );
    if (result === 'missed') missed = index;
    // From here on the two hold different objects.
    if (result === 'missed' || result === 'falsely refused') break;
  }
  const answers = replies.map(({ ok, status, body }) => (ok ? acceptance(body) : status));
  lines.push(`${JSON.stringify({ ...testCase, answers, missed })}\n`);
}
console.log(totals);
if (file) writeFileSync(file, lines.join(''));
