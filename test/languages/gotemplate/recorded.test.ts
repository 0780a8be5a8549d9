import { expect, it } from 'vitest';
import { answer, isRefusal } from '../../conformance/suites/gotemplate.ts';
import { readRecording } from '../../support/recordings.ts';

const { given, cases } = readRecording(new URL('recorded.jsonl', import.meta.url));

function answerTo(template, options) {
  try {
    return { output: answer({ template, options, data: given }) };
  } catch (error) {
    return { error: isRefusal(error) ? error.message : error };
  }
}

it('renders and fails as Go with Sprig did, to the letter', () => {
  expect(cases.length).toBeGreaterThan(500);
  for (const { template, options, ...recorded } of cases) {
    expect.soft(answerTo(template, options), template).toEqual(recorded);
  }
});
