import type { FailedCall, GivenArgument } from '../../languages/gotemplate/errors.ts';
import { own } from '../../manifests/json.ts';
import { counted } from '../../support/text.ts';
import type { Advice } from './advice.ts';
import {
  kindOfGoType,
  type Parameter,
  parametersFor,
  parametersOf,
  plainName,
  usageOf,
} from './template-signatures.ts';

/* Holds a call against its function's signature, and writes it again so that it fits. */

/** Arguments that authors forget, and that are nearly always the same. */
const USUAL_ARGUMENTS: Readonly<Record<string, string>> = { REQUEST: '$', DATA: '.', DEFAULT: '""' };

/** By a function and what it is given instead, the function for that, and whether it takes the two the other way round. */
const COUNTERPARTS: Readonly<Record<string, readonly [name: string, isReversed: boolean]>> = {
  'contains a list': ['has', false],
  'contains an object': ['hasKey', true],
  'has text': ['contains', false],
  'has an object': ['hasKey', true],
  'hasKey a list': ['has', false],
  'get a list': ['index', true],
};

const LONGEST_REWRITTEN = 12;

const spelled = (name: string, given: readonly (GivenArgument | string)[]): string =>
  `(${[name, ...given.map((argument) => (typeof argument === 'string' ? argument : argument.spelling))].join(' ')})`;

function rewrite({ isPiped }: FailedCall, call: string): string {
  return `Write ${call}${isPiped ? ' in place of the pipe' : ''}.`;
}

export function howToCall(call: FailedCall): string {
  return `It is called as ${usageOf(call)}.${call.isPiped ? ' The piped value counts as the last argument.' : ''}`;
}

/** An absent value is no evidence of a wrong order, so it fits anywhere. */
function fits({ type }: GivenArgument, { kind }: Parameter): boolean {
  const given = kindOfGoType(type);
  return kind === undefined || given === undefined || given === kind;
}

/** `calls` are those that the error passed through, from the inside out. */
export function adviceOnCall([call, outer]: readonly FailedCall[]): Advice | undefined {
  if (call === undefined) return undefined;
  return (
    uncalledFunction(call) ??
    (outer && call.given.length === 0 ? uncalledFunction(outer) : undefined) ??
    wrongCount(call) ??
    wrongType(call) ??
    reversedIndex(call)
  );
}

/** As in `eq len LIST 2`, where `len` is given nothing. */
function uncalledFunction(call: FailedCall): Advice | undefined {
  const first = call.given.find(({ uncalled }) => uncalled);
  if (first === undefined) return undefined;
  const rest = [...call.given];
  const grouped: string[] = [];
  for (let argument = rest.shift(); argument; argument = rest.shift()) {
    const { uncalled, spelling } = argument;
    const owed = Math.max(call.parameters.length - grouped.length - 1, 0);
    const nextFunction = rest.findIndex((later) => later.uncalled);
    const available = nextFunction < 0 ? rest.length - owed : nextFunction;
    const count = uncalled?.variadic ? available : (uncalled?.parameters.length ?? 0);
    if (uncalled && (count < 1 || count > available)) return undefined;
    grouped.push(uncalled ? spelled(spelling, rest.splice(0, count)) : spelling);
  }
  if (parametersFor(call, grouped.length) === undefined) return undefined;
  return {
    cause: `"${first.spelling}" is an argument of "${call.name}" here, and needs parentheses to get arguments of its own.`,
    fix: rewrite(call, spelled(call.name, grouped)),
  };
}

function wrongCount(call: FailedCall): Advice | undefined {
  const { name, given } = call;
  if (parametersFor(call, given.length)) return undefined;
  const parameters = parametersOf(call);
  const least = parameters.filter(({ isRepeated }) => !isRepeated).length;
  const wanted = `${least < parameters.length ? 'at least ' : ''}${counted(least, 'argument')}`;
  const completed = withUsualArgument(call);
  const hints = [
    howToCall(call),
    ...(given.length > least && parameters.at(-1)?.kind === 'text' ? ['To join pieces of text, use "printf".'] : []),
  ];
  return {
    cause: `"${name}" takes ${wanted}, and is given ${given.length}.`,
    fix: completed ? rewrite(call, completed) : hints.join(' '),
  };
}

function withUsualArgument(call: FailedCall): string | undefined {
  const parameters = parametersFor(call, call.given.length + 1) ?? [];
  const index = parameters.findIndex(({ placeholder }) => placeholder in USUAL_ARGUMENTS);
  const usual = own(USUAL_ARGUMENTS, parameters[index]?.placeholder ?? '');
  if (usual === undefined || misfitIn(call.given, parameters.toSpliced(index, 1)) >= 0) return undefined;
  return spelled(call.name, [...call.given.slice(0, index), usual, ...call.given.slice(index)]);
}

function misfitIn(given: readonly GivenArgument[], parameters: readonly Parameter[]): number {
  return parameters.findIndex((parameter, index) => !fits(given[index] as GivenArgument, parameter));
}

function wrongType(call: FailedCall): Advice | undefined {
  const { name, given } = call;
  const parameters = parametersFor(call, given.length) ?? [];
  const index = misfitIn(given, parameters);
  const [argument, parameter] = [given[index], parameters[index]];
  if (argument === undefined || parameter === undefined) return wideNumber(call);
  const mended = reordered(call, parameters) ?? counterpart(call, argument);
  // Sprig takes some subjects in the middle, so a pipe may be the mistake, and converting would only hide it.
  const isMispiped =
    call.isPiped && parameters.slice(0, -1).some(({ placeholder }) => placeholder === 'TEXT') && given.length > 2;
  const converted = isMispiped ? undefined : conversionOf(argument, parameter, name);
  const isIntoList = name === 'dig' && kindOfGoType(argument.type) === 'a whole number';
  const usage = `${howToCall(call)}${isIntoList ? ' Dig as far as the list, and read its item with "index".' : ''}`;
  return {
    cause: `"${name}" needs ${parameter.kind} as ${given.length > 1 ? `argument ${index + 1}` : 'its argument'}, and is given ${kindOfGoType(argument.type)}.`,
    fix: mended ? rewrite(call, mended) : converted ? convert(call, index, converted) : usage,
  };
}

/** `index` takes a list or an object, which its Go type does not tell, and takes it first, unlike a pipe. */
function reversedIndex(call: FailedCall): Advice | undefined {
  const { name, given } = call;
  const collections = given.map(({ type }) => /^(map|\[\])/.test(type ?? ''));
  if (
    name !== 'index' ||
    given[0]?.type === '<nil>' ||
    collections.indexOf(true) !== given.length - 1 ||
    given.length < 2
  )
    return undefined;
  return {
    cause: '"index" needs the list or object first, and is given it last.',
    fix: rewrite(call, spelled(name, [...given.slice(-1), ...given.slice(0, -1)])),
  };
}

/** The XR's numbers, and those that arithmetic gives, are int64, which Go does not narrow for a function. */
function wideNumber(call: FailedCall): Advice | undefined {
  const index = call.given.findIndex(({ type }, at) => type === 'int64' && call.parameters[at] === 'int');
  if (index < 0) return undefined;
  return {
    cause: `"${call.name}" needs an int, and this number is an int64.`,
    fix: convert(call, index, 'int'),
  };
}

function convert(call: FailedCall, index: number, conversion: string): string {
  const { name, given, isPiped } = call;
  if (isPiped && index === given.length - 1) return `Pipe the value through "${conversion}" before "${name}".`;
  const converted = given.map((argument, at) => (at === index ? spelled(conversion, [argument]) : argument));
  // A function is there to work on the value, and not on the constant, so those two are the wrong way round as well.
  const isSubjectConstant = parametersOf(call).at(-1)?.placeholder === 'TEXT' && given.at(-1)?.spelling.startsWith('"');
  if (conversion === 'toString' && isSubjectConstant && !isPiped)
    return `Write ${spelled(name, [...converted.toSpliced(index, 1), ...converted.slice(index, index + 1)])}.`;
  return `Write ${spelled(name, isPiped ? converted.slice(0, -1) : converted)}.`;
}

/** The call with one argument moved to or from the end, if that makes all fit. The shortest move wins. */
function reordered({ name, given }: FailedCall, parameters: readonly Parameter[]): string | undefined {
  if (given.length > LONGEST_REWRITTEN) return undefined;
  const isSure = (argument: GivenArgument, at: number): boolean =>
    parameters[at]?.kind === undefined || parameters[at].kind === kindOfGoType(argument.type);
  const orders = given.flatMap((argument, at) => [
    [...given.toSpliced(at, 1), argument],
    given.slice(0, -1).toSpliced(at, 0, ...given.slice(-1)),
  ]);
  const order = orders.findLast((candidate) => candidate.every(isSure));
  return order && spelled(name, order);
}

function counterpart({ name, given }: FailedCall, misfit: GivenArgument): string | undefined {
  if (name === 'concat' && given.every(({ type }) => type === 'string')) return spelled('print', given);
  const [other, isReversed] = own(COUNTERPARTS, `${plainName(name)} ${kindOfGoType(misfit.type)}`) ?? [];
  const sought = given.find((argument) => argument !== misfit);
  if (other === undefined || sought === undefined) return undefined;
  return spelled(other, isReversed ? [misfit, sought] : [sought, misfit]);
}

function conversionOf({ type }: GivenArgument, { kind, placeholder }: Parameter, name: string): string | undefined {
  const given = kindOfGoType(type);
  if (type === '[]uint8') return kind === 'text' ? 'toString' : undefined;
  if (given === 'an object' || given === 'a list') {
    if (kind === 'a list') return 'values';
    return placeholder === 'TEXT' ? serialiserFor(name) : undefined;
  }
  if (kind === 'text') return name === 'dig' ? undefined : 'toString';
  if (kind === 'a whole number') return 'int';
  if (kind === 'a decimal number') return 'float64';
  return name === 'concat' ? 'list' : undefined;
}

/** Only for the functions whose text may well be a whole document. */
function serialiserFor(name: string): string | undefined {
  if (name.endsWith('indent')) return 'toYaml';
  return /^b\d+enc$|sum$/.test(name) ? 'toJson' : undefined;
}
