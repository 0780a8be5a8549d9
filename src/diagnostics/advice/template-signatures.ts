import type { Signature } from '../../languages/gotemplate/errors.ts';

/** The kinds of value that an author tells apart, as a sentence names them. */
export type ValueKind = 'text' | 'a whole number' | 'a decimal number' | 'a boolean' | 'an object' | 'a list';

const KINDS: readonly (readonly [goType: RegExp, kind: ValueKind, placeholder: string])[] = [
  [/^string$/, 'text', 'TEXT'],
  [/^u?int\d*$/, 'a whole number', 'NUMBER'],
  [/^float/, 'a decimal number', 'DECIMAL'],
  [/^bool$/, 'a boolean', 'CONDITION'],
  [/^map/, 'an object', 'OBJECT'],
  [/^\[\]/, 'a list', 'LIST'],
];

export const kindOfGoType = (goType = ''): ValueKind | undefined => KINDS.find(([type]) => type.test(goType))?.[1];

export interface Parameter {
  readonly placeholder: string;
  /** None if it takes any value. */
  readonly kind: ValueKind | undefined;
  readonly isRepeated: boolean;
}

/** Where Go's types say too little: Sprig takes a list as any value, and one text looks like another. */
const USAGES: Readonly<Record<string, string>> = {
  'append push prepend': 'LIST ITEM',
  'first last rest initial reverse compact uniq': 'LIST',
  concat: 'LIST...',
  without: 'LIST ITEM...',
  slice: 'LIST INDEX...',
  has: 'ITEM LIST',
  chunk: 'NUMBER LIST',
  join: 'SEPARATOR LIST',
  'split splitList': 'SEPARATOR TEXT',
  dig: 'KEY KEY... DEFAULT OBJECT',
  'get hasKey unset': 'OBJECT KEY',
  set: 'OBJECT KEY VALUE',
  'pick omit': 'OBJECT KEY...',
  pluck: 'KEY OBJECT...',
  'contains hasPrefix hasSuffix trimPrefix trimSuffix trimAll': 'PART TEXT',
  replace: 'OLD NEW TEXT',
  substr: 'START END TEXT',
  'regexMatch regexFind': 'PATTERN TEXT',
  'regexFindAll regexSplit': 'PATTERN TEXT LIMIT',
  'regexReplaceAll regexReplaceAllLiteral': 'PATTERN TEXT NEW',
  ternary: 'THEN ELSE CONDITION',
  printf: 'FORMAT VALUE...',
  include: 'NAME DATA',
  setResourceNameAnnotation: 'KEY',
  getCompositeResource: 'REQUEST',
  'getComposedResource getComposedConnectionDetails': 'REQUEST KEY',
  'getExtraResources getExtraResourcesFromContext getCredentialData': 'REQUEST NAME',
  getResourceCondition: 'TYPE RESOURCE',
};

/** `mustFirst` is `first` with another way to fail. */
export const plainName = (name: string): string =>
  name.replace(/^must([A-Z])/, (_, first: string) => first.toLowerCase());

export function parametersOf({ name, parameters, variadic }: Signature): Parameter[] {
  const goTypes = variadic ? [...parameters, variadic] : parameters;
  const placeholderOf = (goType: string, index: number): string =>
    (KINDS.find(([type]) => type.test(goType))?.[2] ?? 'VALUE') + (index < parameters.length ? '' : '...');
  const usage = Object.entries(USAGES).find(([names]) => names.split(' ').includes(plainName(name)))?.[1];
  return (usage?.split(' ') ?? goTypes.map(placeholderOf)).map((word, index) => {
    const placeholder = word.replace('...', '');
    const named = placeholder === 'KEY' ? 'text' : KINDS.find(([, , known]) => known === placeholder)?.[1];
    return { placeholder, kind: named ?? kindOfGoType(goTypes[index]), isRepeated: word !== placeholder };
  });
}

/** Such as `(pick OBJECT KEY...)`. */
export function usageOf(signature: Signature): string {
  const words = parametersOf(signature).map(({ placeholder, isRepeated }) => placeholder + (isRepeated ? '...' : ''));
  return `(${[signature.name, ...words].join(' ').replace('KEY KEY...', 'KEY...')})`;
}

/** The parameter for each of so many arguments, or nothing if the function does not take that many. */
export function parametersFor(signature: Signature, count: number): Parameter[] | undefined {
  const parameters = parametersOf(signature);
  const repeats = count - parameters.filter(({ isRepeated }) => !isRepeated).length;
  if (repeats < 0 || (repeats > 0 && !parameters.some(({ isRepeated }) => isRepeated))) return undefined;
  return parameters.flatMap((parameter) =>
    parameter.isRepeated ? Array<Parameter>(repeats).fill(parameter) : parameter,
  );
}
