import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { predict } from './cases.ts';

// Answers of kube-apiserver 1.34.3, written by record.ts. `missed` marks an apply that breaks a rule we do not have.
const recorded = readFileSync(new URL('recorded.jsonl', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));

it("accepts, refuses and assigns fields as a real API server does with Kubernetes' own kinds", async () => {
  expect(recorded.length).toBeGreaterThan(300);
  for (const testCase of recorded) {
    const answers = (await predict(testCase)).map(({ answer }) => answer);
    const known = (list) => list.slice(0, testCase.missed);
    expect(known(answers), JSON.stringify(testCase)).toEqual(known(testCase.answers));
  }
});
