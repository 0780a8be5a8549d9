import { mapValues, own } from '../../../manifests/json.ts';
import { ANY, BOOL, dictOf, FLOAT, INT, listOf, STR, type Type } from './types.ts';

// The types that KCL's checker gives to its library. It refuses a call that does not fit, even one that never runs.

type Signatures = Readonly<Record<string, Type>>;

/** A `?` after a parameter's name means that it may be left out. */
function returning(result: Type, written: Signatures = {}): Type {
  const parameters = Object.entries(written).map(([name, type]) => ({
    name: name.replace('?', ''),
    type,
    optional: name.endsWith('?'),
  }));
  return { kind: 'function', parameters, result };
}

function variadic(result: Type): Type {
  return { kind: 'function', parameters: [], result, isVariadic: true };
}

function each(names: string, type: Type): Signatures {
  return Object.fromEntries(names.split(' ').map((name) => [name, type]));
}

const LIST = listOf(ANY);
const STRINGS = listOf(STR);
const NUMBER: Type = { kind: 'union', members: [INT, FLOAT] };
const ITERABLE: Type = { kind: 'union', members: [STR, dictOf(ANY, ANY), LIST] };
const RANGE = { 'start?': INT, 'end?': INT };
const OMISSIONS = { 'ignore_private?': BOOL, 'ignore_none?': BOOL };

const BUILTINS: Signatures = {
  option: returning(ANY, { key: STR, 'type?': STR, 'required?': BOOL, 'default?': ANY, 'help?': STR }),
  print: variadic({ kind: 'none' }),
  ...each('max min', variadic(ANY)),
  zip: variadic(LIST),
  dict: variadic(dictOf(ANY, ANY)),
  ...each('isunique all_true any_true', returning(BOOL, { inval: LIST })),
  ...each('hex bin oct', returning(STR, { number: INT })),
  multiplyof: returning(BOOL, { a: INT, b: INT }),
  isnullish: returning(BOOL, { inval: ANY }),
  len: returning(INT, { inval: ITERABLE }),
  abs: returning(ANY, { inval: ANY }),
  ord: returning(INT, { c: STR }),
  sorted: returning(LIST, { inval: ITERABLE, 'reverse?': BOOL }),
  range: returning(listOf(INT), { 'start?': INT, 'stop?': INT, 'step?': INT }),
  sum: returning(ANY, { iterable: LIST, 'start?': ANY }),
  pow: returning(NUMBER, { x: NUMBER, y: NUMBER, 'z?': NUMBER }),
  round: returning(NUMBER, { number: NUMBER, 'ndigits?': INT }),
  int: returning(INT, { number: ANY, 'base?': INT }),
  float: returning(FLOAT, { number: ANY }),
  bool: returning(BOOL, { 'x?': ANY }),
  str: returning(STR, { 'x?': ANY }),
  list: returning(LIST, { 'x?': ANY }),
  typeof: returning(STR, { x: ANY, 'full_name?': BOOL }),
  reduce: returning(ANY, { reducer: returning(ANY, { accumulator: ANY, item: ANY }), list: LIST, 'initial?': ANY }),
};

const STRING_METHODS: Signatures = {
  ...each('capitalize lower upper title', returning(STR)),
  ...each('isalpha isalnum isdigit islower isspace istitle isupper', returning(BOOL)),
  ...each('count find rfind index rindex', returning(INT, { sub: STR, ...RANGE })),
  ...each('startswith endswith', returning(BOOL, { val: STR, ...RANGE })),
  ...each('strip lstrip rstrip', returning(STR, { 'chars?': STR })),
  ...each('split rsplit', returning(STRINGS, { 'sep?': STR, 'maxsplit?': INT })),
  chars: returning(STRINGS),
  format: variadic(STR),
  join: returning(STR, { iter: LIST }),
  replace: returning(STR, { old: STR, new: STR, 'count?': INT }),
  removeprefix: returning(STR, { prefix: STR }),
  removesuffix: returning(STR, { suffix: STR }),
  splitlines: returning(STRINGS, { 'keepends?': BOOL }),
};

const MODULES: Readonly<Record<string, Signatures>> = {
  base32: each('encode decode', returning(STR, { value: STR })),
  base64: { encode: returning(STR, { value: STR, 'encoding?': STR }), decode: returning(STR, { value: STR }) },
  crypto: {
    ...each('md5 sha1 sha224 sha256 sha384 sha512 blake3', returning(STR, { value: STR, 'encoding?': STR })),
    filesha256: returning(STR, { filepath: STR }),
    uuid: returning(STR),
  },
  datetime: {
    ...each('date today', returning(STR)),
    ...each('is_rfc3339 is_iso8601', returning(BOOL, { date: STR })),
    ticks: returning(FLOAT),
    now: returning(STR, { 'format?': STR }),
    validate: returning(BOOL, { date: STR, format: STR }),
  },
  file: {
    ...each('read abs', returning(STR, { filepath: STR })),
    ...each('modpath workdir current', returning(STR)),
    glob: returning(STRINGS, { pattern: STR }),
    exists: returning(BOOL, { filepath: STR }),
    size: returning(INT, { filepath: STR }),
    read_env: returning(STR, { key: STR }),
  },
  json: {
    encode: returning(STR, { data: ANY, 'sort_keys?': BOOL, 'indent?': INT, ...OMISSIONS }),
    decode: returning(ANY, { value: STR }),
    validate: returning(BOOL, { value: STR }),
    merge: returning(ANY, { src: ANY, patch: ANY }),
  },
  manifests: { yaml_stream: returning(ANY, { values: ANY, 'opts?': dictOf(STR, ANY) }) },
  math: {
    ...each('ceil floor factorial', returning(INT, { x: NUMBER })),
    ...each('isfinite isinf isnan', returning(BOOL, { x: NUMBER })),
    ...each('exp expm1 log1p log2 log10 sqrt', returning(FLOAT, { x: NUMBER })),
    gcd: returning(INT, { a: INT, b: INT }),
    modf: returning(listOf(FLOAT), { x: NUMBER }),
    log: returning(FLOAT, { x: NUMBER, 'e?': FLOAT }),
    pow: returning(FLOAT, { x: NUMBER, y: NUMBER }),
  },
  net: {
    ...each('parse_IP IP_string to_IP4 to_IP6', returning(STR, { ip: STR })),
    ...each(
      'is_IP is_IPv4 is_IPv6 is_loopback_IP is_multicast_IP is_interface_local_multicast_IP is_unspecified_IP ' +
        'is_link_local_multicast_IP is_link_local_unicast_IP is_global_unicast_IP',
      returning(BOOL, { ip: STR }),
    ),
    CIDR_host: returning(STR, { cidr: STR, host_num: INT }),
    CIDR_netmask: returning(STR, { cidr: STR }),
    CIDR_subnet: returning(STR, { cidr: STR, additional_bits: INT, net_num: INT }),
    CIDR_subnets: returning(STRINGS, { cidr: STR, additional_bits: listOf(INT) }),
    parse_CIDR: returning(dictOf(STR, ANY), { cidr: STR }),
    is_IP_in_CIDR: returning(BOOL, { ip: STR, cidr: STR }),
    split_host_port: returning(STRINGS, { ip_end_point: STR }),
    join_host_port: returning(STR, { host: STR, port: { kind: 'union', members: [INT, STR] } }),
  },
  regex: {
    ...each('match search', returning(BOOL, { string: STR, pattern: STR })),
    compile: returning(BOOL, { pattern: STR }),
    findall: returning(STRINGS, { string: STR, pattern: STR }),
    replace: returning(STR, { string: STR, pattern: STR, replace: STR, 'count?': INT }),
    split: returning(STRINGS, { string: STR, pattern: STR, 'maxsplit?': INT }),
  },
  template: {
    execute: returning(STR, { template: STR, 'data?': dictOf(STR, ANY) }),
    html_escape: returning(STR, { data: STR }),
  },
  units: {
    ...each('n u m k K M G T P Ki Mi Gi Ti Pi', INT),
    ...each('to_n to_u to_m to_K to_M to_G to_T to_P to_Ki to_Mi to_Gi to_Ti to_Pi', returning(STR, { num: NUMBER })),
  },
  yaml: {
    encode: returning(STR, { data: ANY, 'sort_keys?': BOOL, ...OMISSIONS }),
    encode_all: returning(STR, { data: LIST, 'sort_keys?': BOOL, ...OMISSIONS }),
    decode: returning(ANY, { value: STR }),
    decode_all: returning(LIST, { value: STR }),
    validate: returning(BOOL, { value: STR }),
  },
};

/** What the library gained after KCL 0.12.3. */
export const NOT_IN_LEGACY: ReadonlySet<string> = new Set([
  'reduce',
  'json.merge',
  'net.is_IPv6',
  'datetime.is_rfc3339',
  'datetime.is_iso8601',
]);

/** By module, then by name, a member as it is called, such as `replace(old, new, count?)`. */
export type Library = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** The methods of text are under `str`, and the builtins under the empty name. */
export function describeLibrary(): Library {
  const usageOf = (type: Type, name: string): string =>
    type.kind === 'function' && !type.isVariadic
      ? `${name}(${type.parameters.map((parameter) => parameter.name + (parameter.optional ? '?' : '')).join(', ')})`
      : name;
  return mapValues({ ...MODULES, str: STRING_METHODS, '': BUILTINS }, (members: Signatures) =>
    mapValues(members, usageOf),
  );
}

export const typeOfBuiltin = (name: string): Type | undefined => own(BUILTINS, name);
export const typeOfStringMethod = (name: string): Type | undefined => own(STRING_METHODS, name);
export const typeOfSystemMember = (module: string, name: string): Type => own(own(MODULES, module), name) ?? ANY;
