import { expect, it } from 'vitest';
import { KclError } from '../../../src/languages/kcl/errors.ts';
import { compileProgram } from '../../../src/languages/kcl/program.ts';
import { readRecording } from '../../support/recordings.ts';

const { given, cases } = readRecording(new URL('recorded.jsonl', import.meta.url));

/** The documents that a program prints, or the class of its error. */
function answerTo(text, isLegacy) {
  try {
    const documents = compileProgram({ main: [{ file: 'main.k', text }], isLegacy }).run({ options: given });
    return JSON.parse(JSON.stringify(documents));
  } catch (error) {
    return error instanceof KclError ? error.errorClass : error;
  }
}

it.each([
  ['0.12.4', false],
  ['0.12.3', true],
])('answers as KCL %s did', (_, isLegacy) => {
  expect(cases.length).toBeGreaterThan(500);
  for (const { program, answer, legacy = answer } of cases) {
    expect.soft(answerTo(program, isLegacy), program).toEqual(isLegacy ? legacy : answer);
  }
});
