import { describe, expect, it } from 'vitest';
import { UnsupportedError } from '../../src/support/errors.ts';
import { callBuiltin } from '../support/functions.ts';

const type = { apiVersion: 'example.org/v1', kind: 'XNetwork' };
const spec = {
  func: 'cidrhost',
  block: '10.1.0.0/16',
  two: 2,
  bits: [8],
  zones: ['a', 'b'],
  blocks: [{ prefix: '10.2.0.0/16', newBits: [1], note: 'ignored' }],
};
const state = {
  observed: { composite: { resource: { ...type, spec } } },
  desired: {
    composite: { resource: { status: { parts: ['10.3.0.0/17'] } }, connectionDetails: { user: 'YQ==' } },
    resources: { vpc: { resource: { spec: { block: '10.4.0.0/18' } } } },
  },
  context: {
    'example.org/nets': [
      { name: 'edge', block: '10.5.0.0/19' },
      { name: 'core', block: '10.6.0.0/20' },
    ],
  },
};
const call = (input) => callBuiltin('function-cidr', { ...state, input });
const outputOf = async (input) => (await call(input)).response.desired.composite.resource.status.atFunction?.cidr;
const prefix = '10.1.0.0/16';

describe('calculates', () => {
  it.each([
    ['cidrhost', { prefix: '10.1.7.9/22', hostNum: 260 }, '10.1.5.4'],
    ['cidrhost', { prefix, hostNum: -2 }, '10.1.255.254'],
    ['cidrhost', { prefix: 'FD00:0:0:1::/64', hostNum: 255 }, 'fd00:0:0:1::ff'],
    ['', { cidrFuncField: 'spec.func', prefixField: 'spec.block', hostNumField: 'spec.two' }, '10.1.0.2'],
    ['cidrnetmask', { prefix: '192.168.0.0/21' }, '255.255.248.0'],
    ['cidrnetmask', { prefix: 'fd00::/24' }, 'ffff:ff00::'],
    ['cidrsubnet', { prefix, newBits: [4] }, '10.1.0.0/20'],
    ['cidrsubnet', { prefix, newBitsField: 'spec.bits', netNumField: 'spec.two' }, '10.1.2.0/24'],
    ['cidrsubnet', { prefix: 'fd00:1::/48', newBits: [16], netNum: 171 }, 'fd00:1:0:ab::/64'],
    [
      'cidrsubnets',
      { prefix, newBits: [8, 2, 8, 8] },
      ['10.1.0.0/24', '10.1.64.0/18', '10.1.128.0/24', '10.1.129.0/24'],
    ],
    ['cidrsubnets', { prefix }, null],
    ['cidrsubnetloop', { prefix, newBits: [8], netNumCount: 2, offset: 5 }, ['10.1.5.0/24', '10.1.6.0/24']],
    [
      'cidrsubnetloop',
      { prefix, newBitsField: 'spec.bits', netNumItemsField: 'spec.zones', offsetField: 'spec.two' },
      ['10.1.2.0/24', '10.1.3.0/24'],
    ],
    ['cidrsubnetloop', { prefix, newBits: [1], netNumCountField: 'spec.two' }, ['10.1.0.0/17', '10.1.128.0/17']],
    ['multiprefixloop', { multiPrefix: [{ prefix, newBits: [8], offset: 4 }] }, { [prefix]: ['10.1.16.0/24'] }],
    ['multiprefixloop', { multiPrefixField: 'spec.blocks' }, { '10.2.0.0/16': ['10.2.0.0/17'] }],
  ])('%s of %j', async (cidrFunc, input, output) => {
    expect(await outputOf({ cidrFunc, ...input })).toEqual(output);
  });

  it.each([
    ['desired.composite.resource.status.parts[0]', '10.3.0.1'],
    ['desired.resources.vpc.resource.spec.block', '10.4.0.1'],
    ['context.example\\.org/nets.0.block', '10.5.0.1'],
    ['context.example\\.org/nets.#(name=="core").block', '10.6.0.1'],
  ])('with the prefix at %s', async (prefixField, host) => {
    expect(await outputOf({ cidrFunc: 'cidrhost', prefixField, hostNum: 1 })).toBe(host);
  });

  it('into the field that it is given, keeping the rest of the desired state', async () => {
    const { response } = await call({ cidrFunc: 'cidrnetmask', prefix, outputField: 'status.parts[1]' });
    const resource = { ...type, status: { parts: ['10.3.0.0/17', '255.255.0.0'] } };
    expect(response.desired).toEqual({ ...state.desired, composite: { ...state.desired.composite, resource } });
  });
});

describe('refuses', () => {
  it.each([
    [{ prefix }, ['cidrFunc'], 'invalid Function input: parameters: Required value: cidrFunc is required'],
    [{ prefix, cidrFunc: 'cidr' }, ['cidrFunc'], 'unexpected cidrFunc cidr'],
    [{ prefix, newbits: [1] }, ['newbits'], 'unknown name "newbits"'],
    [{}, ['prefix'], 'either prefix or prefixField function input is required'],
    [{ prefix, prefixField: 'spec.block' }, ['prefixField'], 'specify only one of prefix or prefixField'],
    [{ prefixField: 'spec.two' }, ['prefixField'], 'from field spec.two for XNetwork: spec.two: not a string'],
    [{ prefixField: 'desired.resources.nat.x' }, ['prefixField'], 'No composed resource with name nat found'],
    [{ prefixField: 'context.none' }, ['prefixField'], 'Failed to extract value for none from json context {'],
    [{ cidrFunc: 'cidrhost', prefix, hostNum: 0 }, ['hostNum'], 'either hostnum or hostnumfield'],
    [{ cidrFunc: 'cidrhost', prefix, hostNum: 65536 }, [], 'prefix of 16 does not accommodate a host numbered 65536'],
    [{ cidrFunc: 'cidrsubnet', prefix, newBits: [1, 2] }, ['newBits'], 'requires exactly 1 parameter'],
    [{ cidrFunc: 'cidrsubnet', prefix, newBits: [17] }, [], 'insufficient address space to extend prefix of 16 by 17'],
    [
      { cidrFunc: 'cidrsubnet', prefix, newBits: [1], netNumField: 'spec.none' },
      ['netNumField'],
      'cannot get netnum from field spec.none for XNetwork: spec.none: no such field',
    ],
    [{ cidrFunc: 'cidrsubnets', prefix, newBits: [2, 1, 2] }, [], 'with a prefix of 18 bits after 10.1.128.0/17'],
    [{ cidrFunc: 'cidrsubnets', prefix: '0.0.0.0/0', newBits: [1] }, [], 'with a prefix of 1 bits after 128.0.0.0/1'],
    [{ cidrFunc: 'cidrsubnets', prefix, newBitsField: 'spec.zones' }, ['newBitsField'], 'cannot get newbits at'],
    [{ cidrFunc: 'cidrsubnetloop', prefix, netNumCount: 1, netNumItems: ['a'] }, ['netNumCount'], 'not both counts'],
    [{ cidrFunc: 'cidrsubnetloop', prefix, newBits: [2], netNumCount: 1e12 }, [], 'does not accommodate a subnet'],
    [{ cidrFunc: 'multiprefixloop', multiPrefix: [{ prefix }] }, ['multiPrefix'], 'newBits is required for each'],
    [
      { cidrFunc: 'cidrsubnets', prefix, newBits: [1, 1], outputField: 'status[0]' },
      ['outputField'],
      'cannot set field status[0] to [10.1.0.0/17 10.1.128.0/17] for XNetwork: status is not an array',
    ],
  ])('%j', async (input, path, message) => {
    const { response, notes } = await call(input);
    expect(response.results).toMatchObject([{ severity: 'SEVERITY_FATAL', message: expect.stringContaining(message) }]);
    expect(notes).toEqual([{ kind: 'failure', origin: { path } }]);
  });

  it.each(['10.1.0.0', '10.1/16', '010.1.0.0/16', '10.1.0.256/16', '10.1.0.0/33', 'fd00::%eth0/64', '0fd00::/8'])(
    'the prefix %s',
    async (text) => {
      const { response } = await call({ cidrFunc: 'cidrnetmask', prefix: text });
      expect(response.results[0].message).toContain(`invalid CIDR prefix address ${text}`);
    },
  );
});

it.each([
  { cidrFunc: 'cidrnetmask', prefixField: 'context.example*.0.block' },
  { cidrFunc: 'cidrsubnet', prefix, newBits: [-1] },
  { cidrFunc: 'cidrnetmask', prefix: '::ffff:10.0.0.0/104' },
])('says that it cannot evaluate %j', (input) => expect(call(input)).rejects.toThrow(UnsupportedError));
