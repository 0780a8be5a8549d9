import { describe, expect, it } from 'vitest';
import { compileRegexp, quoteMeta } from '../../../src/languages/go/regexp.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';

describe('Go regular expressions', () => {
  it('give groups by number and by name', () => {
    const regexp = compileRegexp('(?P<area>[a-z]+)-(x)?(\\d)');
    expect(regexp.findSubmatch('in eu-1')).toEqual(['eu-1', 'eu', '', '1']);
    expect(regexp.findSubmatch('nowhere')).toBeUndefined();
    expect([...regexp.groupNumbers]).toEqual([['area', 1]]);
  });

  it.each([
    ['$1.$two', 'a.b'],
    ['${1}x', 'ax'],
    ['$1x', ''],
    ['$01$9$constructor', ''],
    ['$$1 $ ${', '$1 $ ${'],
  ])('expand %s', (replacement, expected) => {
    expect(compileRegexp('(a)(?P<two>b)').replaceAll('ab', replacement)).toBe(expected);
  });

  it('skip an empty match next to another, and never split a character', () => {
    expect(compileRegexp('a*').replaceAll('baa😀', '-')).toBe('-b-😀-');
    expect(compileRegexp('').split('a😀')).toEqual(['a', '😀']);
  });

  it.each([
    ['a(?=b)', 'invalid or unsupported Perl syntax: `(?=`'],
    ['[a', 'missing closing ]: `[a`'],
    ['a\\', 'trailing backslash at end of expression: ``'],
  ])('refuse %s', (pattern, reason) => {
    expect(() => compileRegexp(pattern)).toThrow(`error parsing regexp: ${reason}`);
  });

  it('do not blame the user for a repeated group name, which Go allows', () => {
    expect(() => compileRegexp('(?P<n>a)|(?P<n>b)')).toThrow(UnsupportedError);
  });

  it('match quoted text literally', () => {
    const text = '^a.b*[c]{1}(d)|\\$+?';
    expect(compileRegexp(quoteMeta(text)).find(`x${text}x`)).toBe(text);
  });
});
