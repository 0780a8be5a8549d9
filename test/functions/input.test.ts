import { describe, expect, it } from 'vitest';
import { decodeInput, flag, inputOf, integer, listOf, mapOf, struct, text } from '../../src/functions/input.ts';

const rule = struct('v1beta1.Rule', { name: text, strict: flag, limit: integer('uint64'), labels: mapOf(text) });
const shape = inputOf('v1beta1.Input', { rules: listOf(rule) });
const prefix =
  'cannot get function input *v1beta1.Input from *v1.RunFunctionRequest: ' +
  'cannot unmarshal JSON from *structpb.Struct into *v1beta1.Input: json: cannot unmarshal ';

describe('decoding an input', () => {
  it('reads a null field as absent, and a null item as empty', () => {
    const { value } = decodeInput(shape, { kind: 'Input', rules: [{ name: null, labels: { tier: null } }, null] });
    expect(value).toStrictEqual({ kind: 'Input', rules: [{ labels: { tier: '' } }, {}] });
  });

  it('names the first unknown field in sorted order, and what was allowed', () => {
    expect(decodeInput(shape, { rules: [{}, { zone: 'a', constructor: 'b' }] }).failure).toMatchObject({
      message: `${prefix}Go value of type v1beta1.Rule: unknown name "constructor"`,
      path: ['rules', 1, 'constructor'],
      allowed: ['name', 'strict', 'limit', 'labels'],
    });
  });

  it.each([
    [{ name: 7 }, 'JSON number into Go value of type string'],
    [{ strict: 'yes' }, 'JSON string into Go value of type bool'],
    [{ labels: [] }, 'JSON array into Go value of type map[string]string'],
    [
      { limit: 1.5 },
      'JSON number into Go value of type uint64: cannot parse "1.5" as unsigned integer: invalid syntax',
    ],
    [true, 'JSON boolean into Go value of type v1beta1.Rule'],
  ])('refuses %j', (written, message) => {
    expect(decodeInput(shape, { rules: [written] }).failure.message).toBe(prefix + message);
  });

  it('ignores unknown fields for a function with an early SDK', () => {
    const lenient = inputOf('v1beta1.Input', { rules: listOf(rule) }, { unknownFields: 'ignore' });
    expect(decodeInput(lenient, { rules: [{ zone: 'a' }] })).toEqual({ value: { rules: [{}] } });
  });

  it('decodes an input once', () => {
    const input = { rules: [] };
    expect(decodeInput(shape, input).value).toBe(decodeInput(shape, input).value);
  });
});
