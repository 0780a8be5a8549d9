import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCommand } from '../../src/forges/commands.ts';

const [one, two] = ['0123456789abcdef', '1234567890123456'];

it.each([
  ['/crosscheck approve', [], undefined],
  ['\r\n /Crosscheck\u00a0Approve.\r\n', [], undefined],
  ['/crosscheck approve: nobody reads it\r\nsince May', [], 'nobody reads it\nsince May'],
  ['/crosscheck approve 20270104 is the window', [], '20270104 is the window'],
  [`/crosscheck approve ${one}, \`${two}\` backed up`, [one, two], 'backed up'],
  [`/crosscheck approve --approve ${one.toUpperCase()}`, [one], undefined],
  [`/crosscheck approve ${one.slice(0, 12)}`, [one.slice(0, 12)], undefined],
])('reads %j', (comment, fingerprints, reason) => {
  expect(readCommand(comment, false)).toEqual({ kind: 'approve', fingerprints, reason });
  expect(readCommand(comment, true)).toEqual({ kind: 'edited' });
});

it.each([
  ['/crosscheck approve?', 'unknown'],
  ['/crosscheck approved', 'unknown'],
  ['/crosscheck\napprove', 'unknown'],
  ['Looks good\n/crosscheck approve', 'misplaced'],
  ['`/crosscheck approve`', 'misplaced'],
  ['> /crosscheck approve\n\nWhy?', undefined],
  ['Type this:\n```\n/crosscheck approve\n```', undefined],
  ['Please comment `/crosscheck approve`', undefined],
  ['/crosschecker approve', undefined],
])('does not approve for %j', (comment, kind) => {
  expect(readCommand(comment, false)?.kind).toBe(kind);
});

it('approves only for a comment that starts with the command', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom('', ' ', '\n', '\n\n'), (lead, gap) => {
      fc.pre(lead.trim() !== '');
      expect(readCommand(`${lead}${gap}/crosscheck approve`, false)?.kind).not.toBe('approve');
    }),
    { seed: 1 },
  );
});
