import { nearMiss } from '../../support/near-miss.ts';
import { CEL_SYNTAX } from './function-inputs.ts';

export const CHANGE_EITHER =
  'Correct the Composition if the test is right. If the new result is meant, change the test.';

/** For a test of crosscheck.yaml that does not hold. */
export function testFix(problem: string): string {
  if (/Syntax error/.test(problem)) {
    if (/[^=!<>]=[^=]/.test(problem.split(' cannot be evaluated')[0] ?? '')) return 'Compare with "==".';
    return CEL_SYNTAX;
  }
  const [, key] = /no such key: (\S+?)\.?(?: |$)/.exec(problem) ?? [];
  if (key !== undefined) {
    if (problem.includes(`.${key}-`)) return 'Write a key that has a "-" in brackets, as in resources["my-key"].';
    const present = [...(problem.split(' has only ')[1] ?? '').matchAll(/"(.*?)"/g)].map(([, name = '']) => name);
    const holder = present.find((name) => name === 'forProvider' || name === 'atProvider');
    const meant = nearMiss(key, present) ?? (holder && `${holder}.${key}`);
    return meant === undefined
      ? `Correct the path, or make the Composition write "${key}". If it may be absent, test it with has() first.`
      : `Did you mean "${meant}"?`;
  }
  if (/unresolved attribute|undeclared reference/.test(problem))
    return 'A path starts with "xr" or "resources", text has quotes, and a key with a "-" is written resources["my-key"].';
  if (/no (?:such|matching) overload/.test(problem)) return 'Give both sides one type, with int() or string().';
  const [, quoted] = /[=!]= *["'](\d+|true|false)["'] is false/.exec(problem) ?? [];
  if (quoted !== undefined && !problem.includes(' is "'))
    return `Write ${quoted} without quotes: text never equals a number or a boolean.`;
  if (problem.includes('is not a boolean')) return 'Compare the value with what it should be.';
  return CHANGE_EITHER;
}
