import fc from 'fast-check';
import { verdictOf } from '../../src/check/verdict/verdict.ts';

export function reportOf(parts) {
  const whole = { summary: 'Something happens.', hasBase: true, cases: [], groups: [], diagnostics: [], ...parts };
  return { ...whole, verdict: verdictOf(whole) };
}

export function caseOf(id, parts = {}) {
  const empty = { changes: [], composite: [], diagnostics: [], inputs: [], withoutSchema: [] };
  return { id, status: 'unchanged', file: 'xrs/all.yaml', line: 3, ...empty, ...parts };
}

export function groupOf(parts) {
  const empty = { cases: [], changes: [], composite: [] };
  return {
    fingerprint: '00c0ffee',
    reason: 'change',
    destructive: false,
    gate: 'pass',
    approved: false,
    ...empty,
    ...parts,
  };
}

const instance = { resource: 'db', apiVersion: 'sql.example.org/v1', kind: 'Instance' };
export const update = (...fields) => ({ ...instance, action: 'update', destructive: false, fields });
const deletion = { ...instance, action: 'delete', destructive: true, fields: [{ path: 'spec', before: { size: 10 } }] };

export const loss = (id, fingerprint = 'a1b2c3d4e5f60718') =>
  groupOf({
    fingerprint,
    reason: 'destructive',
    summary: '1 XR loses Instance "db".',
    destructive: true,
    gate: 'needs-approval',
    cases: [id],
    changes: [deletion],
  });

const fatal = {
  code: 'fatal-result',
  severity: 'error',
  message: 'Step "render" failed: no key "region".',
  fix: 'Give it a default.',
  file: 'apis/db.yaml',
  line: 41,
  column: 7,
  excerpt: '> 41 | region: {{ .region }}',
};
const web = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `XDb/${name}`);

/** Has something of everything. */
export const mixed = reportOf({
  summary: 'Of 11 XRs, 6 change, 2 now fail and 1 loses Instance "db".',
  cases: [
    ...web.map((id) => caseOf(id, { status: 'changed', withoutSchema: ['Instance.sql.example.org'] })),
    caseOf('XDb/orders', { status: 'changed', composition: 'db', inputs: ['apis/db.yaml'], changes: [deletion] }),
    caseOf('XDb/eu', { status: 'failed', diagnostics: [fatal] }),
    caseOf('XDb/us', { status: 'failed', diagnostics: [fatal] }),
    caseOf('XDb/old', {
      status: 'failed',
      preexisting: true,
      diagnostics: [
        { code: 'no-composition', severity: 'error', message: 'No Composition matches.', preexisting: true },
      ],
    }),
    caseOf('XNet/core', {
      status: 'unchecked',
      diagnostics: [
        { code: 'missing-input', severity: 'warning', message: 'It needs a ConfigMap.', fix: 'Add:\nkind: ConfigMap' },
      ],
    }),
  ],
  groups: [
    loss('XDb/orders'),
    groupOf({
      summary: '6 XRs change 3 fields on Instance "db".',
      cases: web,
      changes: [
        update(
          { path: 'spec.size', before: 10, after: 20 },
          { path: 'spec.tags.team', after: 'data' },
          { path: 'spec.script', before: 'a\nb', after: 'a\nc', lines: ['@@ -1,2 +1,2 @@', ' a', '-b', '+c'] },
        ),
      ],
    }),
  ],
});

/** Every XR has a group of its own, and every other one loses a resource. */
export function fleet(size) {
  const ids = Array.from({ length: size }, (_, index) => `XDb/team/db-${index}`);
  const resize = (id, after) =>
    groupOf({ summary: '1 XR is resized.', cases: [id], changes: [update({ path: 'spec.size', before: -1, after })] });
  return reportOf({
    cases: ids.map((id) => caseOf(id, { status: 'changed' })),
    groups: ids.map((id, index) =>
      index < size / 2 ? loss(id, index.toString(16).padStart(16, '0')) : resize(id, index),
    ),
  });
}

const HOSTILE = [
  ['@octocat', '#12', '!3', 'GH-4', 'a/b#5', '~label', '%1', '$2', '&6', 'deadbeef', ':tada:', 'me@example.org'],
  [
    'https://example.org',
    'www.example.org',
    '[a](b)',
    '![a](b)',
    '[a]: b',
    '[^1]',
    '<img src=x>',
    '</details>',
    '<!--',
  ],
  ['`', '``', '```', '~~~', '**', '_', '\\', '# ', '> ', '- ', '1.', '1)', '---', '===', '|', '&amp;', ']]>', '{0}'],
  ['\n', '\n\n', '\r', '\r\n', '\t', ' ', '    ', '\n/close\n', '/merge', '"', '.', 'word', '日本語', '😀'],
  ['\0', '\x1b[2J', '\x85', '\u2028', '\u202e', '\ud800', '\uffff', '::error::', '\n::stop-commands::', '##[group]'],
].flat();
const text = fc.array(fc.constantFrom(...HOSTILE), { maxLength: 6 }).map((parts) => parts.join(''));
const few = (item) => fc.array(item, { maxLength: 3 });
const record = (required, optional) => fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
const value = fc.oneof(text, fc.integer(), few(text), fc.dictionary(text, text, { maxKeys: 3 }));
const field = record({ path: text }, { before: value, after: value, lines: few(text) });
const action = fc.constantFrom('create', 'update', 'delete', 'abandon');
const change = record(
  { resource: text, kind: text, action, destructive: fc.boolean(), fields: few(field) },
  { reason: text },
);
const preexisting = fc.constant(true);
const diagnostic = record(
  { code: fc.constantFrom('one-code', 'another'), severity: fc.constantFrom('error', 'warning'), message: text },
  { fix: text, file: text, line: fc.integer({ min: 1, max: 99 }), excerpt: text, preexisting },
);
const changes = { changes: few(change), composite: few(field) };
const status = fc.constantFrom('unchanged', 'changed', 'failed', 'unchecked');
const anyCase = record(
  {
    id: text,
    status,
    file: text,
    diagnostics: few(diagnostic),
    inputs: few(text),
    withoutSchema: few(text),
    ...changes,
  },
  { preexisting, composition: text },
).map((parts) => {
  const failsAnew = parts.diagnostics.some((found) => found.severity === 'error' && !found.preexisting);
  return caseOf(parts.id, failsAnew ? { ...parts, status: 'failed', preexisting: undefined } : parts);
});
const gate = fc.constantFrom('pass', 'needs-approval', 'fail');
const anyGroup = fc.record({
  summary: text,
  destructive: fc.boolean(),
  gate,
  approved: fc.boolean(),
  cases: few(text),
  ...changes,
});

/** With markup, commands and broken Unicode wherever a bundle has a say. */
export const hostileReport = fc
  .record({ summary: text, cases: few(anyCase), groups: few(anyGroup.map(groupOf)), diagnostics: few(diagnostic) })
  .map(reportOf);
