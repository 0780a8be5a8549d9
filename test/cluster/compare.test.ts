import { expect, test } from 'vitest';
import { disagreements } from './compare.ts';

const ID = 'XApp/shop';
const change = (action, resource, ...paths) => ({ action, resource, fields: paths.map((path) => ({ path })) });

/** The kinds of disagreement between one XR's recording and one case. */
function kindsOf(xr, { verdict = 'passed', ...predicted } = {}, recording = {}) {
  const cases = [{ id: ID, status: 'changed', changes: [], diagnostics: [], ...predicted }];
  const found = disagreements(
    { xrs: { [ID]: { outcome: 'synced', ...xr } }, ...recording },
    { verdict, cases, diagnostics: [] },
  );
  return found.map((line) => line.split(':')[0]);
}

test.each([
  ['create', { created: ['db'] }],
  ['delete', { deleted: ['db'] }],
  ['abandon', { abandoned: ['db'] }],
  ['update', { updated: { db: ['spec.size'] } }],
])('%s must be on both sides or on neither', (action, happened) => {
  const predicted = { changes: [change(action, 'db', 'spec.size')] };
  expect(kindsOf(happened, predicted)).toEqual([]);
  expect(kindsOf(happened)).toEqual([action]);
  expect(kindsOf({}, predicted)).toEqual([action]);
});

test('a predicted field may lie inside a recorded one, but not beside it', () => {
  const updating = (path) => kindsOf({ updated: { db: ['spec.rule'] } }, { changes: [change('update', 'db', path)] });
  expect(updating('spec.rule[name=a].port')).toEqual([]);
  expect(updating('spec.rules')).toEqual(['field', 'field']);
});

test('a new external name may be predicted as a resource left behind', () => {
  const renamed = { updated: { db: ['metadata.annotations[crossplane.io/external-name]'] } };
  expect(kindsOf(renamed, { changes: [change('abandon', 'db'), change('create', 'db')] })).toEqual([]);
});

test('a failure must be predicted or held back, and no other may be', () => {
  expect(kindsOf({ outcome: 'failed' }, { status: 'failed' })).toEqual([]);
  expect(kindsOf({ outcome: 'failed' }, { status: 'unchecked', verdict: 'needs-approval' })).toEqual([]);
  expect(kindsOf({ outcome: 'failed' }, { status: 'unchecked' })).toEqual(['failure']);
  expect(kindsOf({ outcome: 'restless' })).toEqual(['failure']);
  expect(kindsOf({}, { status: 'failed' })).toEqual(['failure']);
});

test('a newly refused manifest must fail the check', () => {
  const refused = { 'Composition/app': 'is invalid' };
  expect(kindsOf({}, { verdict: 'failed' }, { refused })).toEqual([]);
  expect(kindsOf({}, { verdict: 'needs-approval' }, { refused })).toEqual(['refusal']);
  expect(kindsOf({}, {}, { refused, refusedInBase: refused })).toEqual([]);
});

test('a connection detail that is written must be shown', () => {
  const written = { connection: { keys: ['host'], written: ['host'] } };
  expect(kindsOf(written)).toEqual(['connection']);
  expect(kindsOf(written, { composite: [{ path: 'connectionDetails.host' }] })).toEqual([]);
});
