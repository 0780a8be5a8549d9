import { groupBy } from '../../../support/group-by.ts';
import { remembered } from '../../../support/remembered.ts';
import { type Signature, signaturesOf } from '../signatures.ts';
import { namedType, type Type, typeVariable } from '../types.ts';
import { standardLibrary } from './standard.ts';

export const durationType = namedType('google.protobuf.Duration');
export const timestampType = namedType('google.protobuf.Timestamp');

export function optionalOf(type: Type): Type {
  return namedType('optional_type', type);
}

const each = (names: string, signature: string): string[] =>
  names.split(' ').map((name) => signature.replaceAll('%', name));
const ORDERED = 'int uint double bool string bytes duration timestamp';
const NUMBERS = ['int', 'uint', 'double'];
const FORMATS = 'dns1123Label dns1123Subdomain dns1035Label qualifiedName labelValue uri uuid byte date datetime';

/**
 * What Kubernetes adds to CEL, as `receiver:name parameters -> result`. `A` and `B` stand for any type. The evaluator
 * cannot tell us, since it declares much as `dyn`.
 */
const declarations = (): string[] => [
  ...NUMBERS.flatMap((left) => NUMBERS.flatMap((right) => each('_<_ _<=_ _>_ _>=_', `% ${left} ${right} -> bool`))),
  ...each('lowerAscii upperAscii trim', 'string:% -> string'),
  ...each('charAt substring', 'string:% int -> string'),
  ...each('indexOf lastIndexOf', 'string:% string -> int'),
  ...each('indexOf lastIndexOf', 'string:% string int -> int'),
  ...each('split findAll', 'string:% string -> list<string>'),
  ...each('split findAll', 'string:% string int -> list<string>'),
  'string:substring int int -> string',
  'string:replace string string -> string',
  'string:replace string string int -> string',
  'string:find string -> string',
  'string:format list<dyn> -> string',
  'strings.quote string -> string',
  'matches string string -> bool',
  'list<string>:join -> string',
  'list<string>:join string -> string',

  ...each(ORDERED, 'list<%>:isSorted -> bool'),
  ...each(ORDERED, 'list<%>:min -> %'),
  ...each(ORDERED, 'list<%>:max -> %'),
  ...each('int uint double duration', 'list<%>:sum -> %'),
  ...each('indexOf lastIndexOf', 'list<A>:% A -> int'),
  ...each('distinct reverse sort', 'list<A>:% -> list<A>'),
  'list<A>:slice int int -> list<A>',
  'list<dyn>:flatten -> list<dyn>',
  'list<dyn>:flatten int -> list<dyn>',
  'lists.range int -> list<int>',
  ...each('contains equivalent intersects', 'sets.% list<A> list<A> -> bool'),

  ...each('of ofNonZeroValue', 'optional.% A -> optional<A>'),
  'optional.none -> optional<A>',
  'optional.unwrap list<optional<A>> -> list<A>',
  'list<optional<A>>:unwrapOpt -> list<A>',
  ...each('first last', 'list<A>:% -> optional<A>'),
  'optional<A>:hasValue -> bool',
  'optional<A>:value -> A',
  'optional<A>:or optional<A> -> optional<A>',
  'optional<A>:orValue A -> A',
  '_[_] optional<list<A>> int -> optional<A>',
  '_[_] optional<map<A,B>> A -> optional<B>',

  ...each('isURL isQuantity isIP isCIDR isSemver ip.isCanonical', '% string -> bool'),
  'url string -> URL',
  ...each('getScheme getHost getHostname getPort getEscapedPath', 'URL:% -> string'),
  'URL:getQuery -> map<string,list<string>>',
  'quantity string -> Quantity',
  'sign Quantity -> int',
  'Quantity:asInteger -> int',
  'Quantity:isInteger -> bool',
  'Quantity:asApproximateFloat -> double',
  ...each('add sub', 'Quantity:% Quantity -> Quantity'),
  ...each('add sub', 'Quantity:% int -> Quantity'),
  ...each('Quantity Semver', '%:isLessThan % -> bool'),
  ...each('Quantity Semver', '%:isGreaterThan % -> bool'),
  ...each('Quantity Semver', '%:compareTo % -> int'),
  'isSemver string bool -> bool',
  'semver string -> Semver',
  'semver string bool -> Semver',
  ...each('major minor patch', 'Semver:% -> int'),
  'ip string -> IP',
  'cidr string -> CIDR',
  ...each('IP CIDR', 'string % -> string'),
  'IP:family -> int',
  ...each('isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast', 'IP:% -> bool'),
  ...each('string IP', 'CIDR:containsIP % -> bool'),
  ...each('string CIDR', 'CIDR:containsCIDR % -> bool'),
  'CIDR:ip -> IP',
  'CIDR:masked -> CIDR',
  'CIDR:prefixLength -> int',
  ...each(`${FORMATS} dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix`, 'format.% -> Format'),
  'format.named string -> optional<Format>',
  'Format:validate string -> optional<list<string>>',
];

let byName: Map<string, string[]> | undefined;

/** The overloads of a function in the CEL of Kubernetes 1.34. Each call gives type variables of its own. */
export function kubernetesSignaturesOf(name: string): Signature[] {
  byName ??= index(declarations());
  const standard = signaturesOf(name, standardLibrary().find(name));
  return [...standard, ...(byName.get(name) ?? []).map(readSignature)];
}

function index(all: readonly string[]): Map<string, string[]> {
  return groupBy(all, (declaration) => declaration.slice(declaration.indexOf(':') + 1, declaration.indexOf(' ')));
}

function readSignature(declaration: string): Signature {
  const [head = '', ...rest] = declaration.split(' ').filter((word) => word !== '->');
  const receiver = head.split(':').slice(0, -1);
  const variables = new Map<string, Type>();
  const types = [...receiver, ...rest].map((text) => readType(text.match(/\w+/g) ?? [], variables));
  return { isMethod: receiver.length > 0, parameters: types.slice(0, -1), result: types.at(-1) as Type };
}

/** Takes the words of one type off the front of a list. */
function readType(words: string[], variables: Map<string, Type>): Type {
  const word = words.shift() ?? '';
  const next = (): Type => readType(words, variables);
  if (word === 'A' || word === 'B') return remembered(variables, word, typeVariable);
  if (word === 'list') return namedType(word, next());
  if (word === 'map') return namedType(word, next(), next());
  if (word === 'optional') return optionalOf(next());
  if (word === 'duration' || word === 'timestamp') return word === 'duration' ? durationType : timestampType;
  return namedType(/^[A-Z]/.test(word) ? `kubernetes.${word}` : word);
}
