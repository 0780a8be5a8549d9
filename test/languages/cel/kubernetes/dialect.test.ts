import { describe, expect, it } from 'vitest';
import { compileKubernetesCel } from '../../../../src/languages/cel/kubernetes/dialect.ts';
import { UnsupportedError } from '../../../../src/support/errors.ts';

const evaluate = (source) => compileKubernetesCel(source).evaluate({});

describe("Kubernetes' CEL", () => {
  it.each([
    "{'a': {'b': 1}}.?a.b.orValue(0) == 1 && {'a': {'b': 1}}.?z.b.orValue(0) == 0",
    "!has({'a': {'b': 1}}.?z.b) && ![1][?1].hasValue() && [1][?0] == optional.of(1)",
    "[?optional.none(), ?optional.of(1), 2] == [1, 2] && {?'a': optional.none(), 'b': 1} == {'b': 1}",
    'optional.of(1).orValue(1 / 0) == 1 && optional.none().or(optional.of(2)).value() == 2',
    'optional.of(1).optMap(n, n + 1).optFlatMap(n, [5][?n]) == optional.none()',
    "!optional.ofNonZeroValue('').hasValue() && [1, 2].last().value() == 2",
    `'.?' + "[?" == '.' + '?[' + '?' && (true ? [1] : [2])[0] == 1`,
    "{'a': 1}.all(k, v, k == 'a' && v == 1) && [3, 1].exists(i, v, i == v) && ![1, 2].existsOne(i, v, v > i)",
    '[1, 2].all(A, T, [1, 2].all(j, w, A == j || T != w))',
    '[3, 1, 2].transformList(i, v, i > 0, i * v) == [1, 4]',
    "{'a': 1}.transformMap(k, v, v * 2) == {'a': 2} && {'a': 1}.transformMapEntry(k, v, {v: k}) == {1: 'a'}",
    "[1, 2].isSorted() && [1.0, 2.5].sum() == 3.5 && ['b', 'a'].min() == 'a' && [1, 2, 1].lastIndexOf(1) == 2",
    'sets.contains([1, 2], [1, 1]) && sets.equivalent([1], [1, 1]) && !sets.intersects([1], [])',
    "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]', 2) == ['1', '2']",
    "'a😀b'.charAt(1) == '😀' && 'a😀b'.indexOf('b') == 2 && 'a😀b'.substring(2) == 'b'",
    "'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'abc'.replace('', '-', 2) == '-a-bc' && 'aa'.replace('a', '$&') == '$&$&'",
    "'abc'.lastIndexOf('c', 3) == -1 && 'abc'.indexOf('c', 9) == -1 && ' é\\n'.trim().upperAscii() == 'é'",
    `'%s %d %.2f %X'.format([['a'], 7, 1234.5, 255]) == '["a"] 7 1,234.50 FF' && strings.quote('"') == r'"\\""'`,
    "string(duration('1.5s')) == '1.5s' && string(timestamp('2020-01-01T00:00:00.500Z')).endsWith('00.5Z')",
    "url('https://[::1]:8/a b').getHostname() == '::1' && url('/a b').getEscapedPath() == '/a%20b' && !isURL('a/b')",
    "url('/?k=1&k=2&x;y').getQuery() == {'k': ['1', '2']}",
    "quantity('1Gi').sub(5).isGreaterThan(quantity('1G')) && quantity('1k') in [quantity('1000')] && !isQuantity('1K')",
    "cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('10.0.0.0/16').containsCIDR('10.0.0.0/8')",
    "string(cidr('2001:DB8::1/33').masked()) == '2001:db8::/33' && !ip.isCanonical('0::1') && !isIP('::ffff:1.2.3.4')",
    "ip('fe80::1').isLinkLocalUnicast() && ip('10.0.0.1').isGlobalUnicast() && ['x'].all(ip, ip.size() == 1)",
    "format.dns1123Label().validate('a.b').value() == ['must not contain dots'] && !format.named('none').hasValue()",
    "semver('1.2.3-rc.2').isLessThan(semver('1.2.3-rc.10')) && !isSemver('v1.2') && semver('v1.02', true).minor() == 2",
  ])('finds that %s', (source) => {
    expect(evaluate(source)).toBe(true);
  });

  it.each([
    ['optional.none().value()', 'optional.none() dereference'],
    ['[].max()', 'max called on empty list'],
    ["quantity('1000m').asInteger()", 'cannot convert value to integer'],
    ["'abc'.substring(1, 9)", 'index out of range: 9'],
    ['[1, 2].transformMapEntry(i, v, {0: v})', 'insert failed: key 0 already exists'],
  ])('fails on %s', (source, message) => {
    expect(() => evaluate(source)).toThrow(message);
  });

  it.each(['[2, 1].sort()', "'%e'.format([1.0])", "1 / 0 == 1 || '%e'.format([1.0]) == ''"])(
    'declines %s',
    (source) => {
      expect(() => evaluate(source)).toThrow(UnsupportedError);
    },
  );

  it('lists the variables that an expression reads', () => {
    const { variables } = compileKubernetesCel('self.all(oldSelf, v, oldSelf > v) && type(limit) == int');
    expect([...variables]).toEqual(['self', 'limit']);
  });
});
