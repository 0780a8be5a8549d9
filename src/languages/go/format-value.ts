import { UnsupportedError } from '../../support/errors.ts';
import { checkStringSize } from '../limits.ts';
import {
  type Directive,
  formatInteger,
  formatNumber,
  formatString,
  pad,
  truncate,
  wantsGoSyntax,
} from './format-scalar.ts';
import {
  ANY,
  Boxed,
  bytesOf,
  Complex,
  DefinedString,
  GoMap,
  Integer,
  kindOf,
  Slice,
  Struct,
  typeOf,
  type Value,
} from './value.ts';

/** One argument as a directive prints it. */
export function formatArgument(value: Value, directive: Directive): string {
  const { verb } = directive;
  if (value === null) return verb === 'v' || verb === 'T' ? pad('<nil>', directive) : `%!${verb}(<nil>)`;
  if (verb === 'T') return pad(truncate(typeOf(value), directive.precision), directive);
  if (verb === 'p' && ['map', 'slice', 'ptr'].includes(kindOf(value))) {
    throw new UnsupportedError('%p prints a memory address, which Crosscheck cannot know');
  }
  if (verb === 'p') return badVerb(value, directive);
  if (verb === 'w') return `%!w(${typeOf(value)}=${formatValue(value, { ...directive, verb: 'v' }, false)})`;
  const text = formatValue(value, directive, true);
  // Go spells the type of an argument, though not that of an element, by its alias.
  return wantsGoSyntax(directive) ? text.replace(/^\[]uint8/, '[]byte') : text;
}

function badVerb(value: Value, directive: Directive): string {
  // A scalar keeps the sense that its flags had with the wrong verb.
  const verb = plainVerbs[kindOf(value)];
  const flags = verb ? directive.flags : directive.flags.replace(/[#+]/g, '');
  return `%!${directive.verb}(${typeOf(value)}=${formatValue(value, { ...directive, flags, verb: verb ?? 'v' }, false)})`;
}

const plainVerbs: Readonly<Record<string, string>> = {
  int: 'd',
  int64: 'd',
  uint8: 'd',
  float64: 'g',
  complex128: 'g',
};

function formatValue(value: Value, directive: Directive, usesStringer: boolean): string {
  if (value === null) return wantsGoSyntax(directive) ? `${ANY}(nil)` : '<nil>';
  if (usesStringer && value instanceof Boxed && !wantsGoSyntax(directive)) {
    const described = value.stringer();
    const text = described === undefined ? undefined : formatString(described, directive);
    if (text !== undefined) return text;
  }
  if (value instanceof Slice) return formatSlice(value, directive, usesStringer);
  if (value instanceof GoMap) return formatMap(value, directive, usesStringer);
  if (value instanceof Struct) return formatStruct(value, directive, usesStringer);
  return formatScalar(value, directive) ?? badVerb(value, directive);
}

function formatScalar(value: Value, directive: Directive): string | undefined {
  if (typeof value === 'string') return formatString(value, directive);
  if (typeof value === 'bigint') return formatInteger(value, false, directive);
  if (typeof value === 'number') return formatNumber(value, directive);
  if (value instanceof Integer) return formatInteger(value.value, value.kind.startsWith('u'), directive);
  if (value instanceof DefinedString) return formatString(value.value, directive);
  if (value instanceof Complex) {
    const real = formatNumber(value.real, directive);
    return real && `(${real}${formatNumber(value.imaginary, directive, '+')}i)`;
  }
  return directive.verb === 't' || directive.verb === 'v' ? pad(value ? 'true' : 'false', directive) : undefined;
}

function joinParts<Part>(parts: readonly Part[], directive: Directive, format: (part: Part) => string): string {
  const separator = wantsGoSyntax(directive) ? ', ' : ' ';
  let joined = '';
  for (const [index, part] of parts.entries()) {
    joined += index === 0 ? format(part) : separator + format(part);
    checkStringSize(joined.length);
  }
  return joined;
}

function asLiteral({ type, isNil }: Slice | GoMap, members: string): string {
  return isNil ? `${type}(nil)` : `${type}{${members}}`;
}

function formatSlice(slice: Slice, directive: Directive, usesStringer: boolean): string {
  const bytes = directive.verb === 'v' ? undefined : bytesOf(slice);
  const asText = bytes === undefined ? undefined : formatString(bytes, directive);
  if (asText !== undefined) return asText;
  const items = joinParts(slice.items, directive, (item) => formatValue(item, directive, usesStringer));
  return wantsGoSyntax(directive) ? asLiteral(slice, items) : `[${items}]`;
}

function formatMap(map: GoMap, directive: Directive, usesStringer: boolean): string {
  const members = joinParts(map.entries(), directive, (entry) =>
    entry.map((part) => formatValue(part, directive, usesStringer)).join(':'),
  );
  return wantsGoSyntax(directive) ? asLiteral(map, members) : `map[${members}]`;
}

function formatStruct(struct: Struct, directive: Directive, usesStringer: boolean): string {
  const showsNames = directive.verb === 'v' && /[#+]/.test(directive.flags);
  const fields = joinParts(struct.fields(), directive, ({ name, value }) => {
    return (showsNames ? `${name}:` : '') + formatValue(value, directive, usesStringer);
  });
  const pointer = struct.type.startsWith('*') ? '&' : '';
  return `${pointer}${wantsGoSyntax(directive) ? struct.type.slice(pointer.length) : ''}{${fields}}`;
}
