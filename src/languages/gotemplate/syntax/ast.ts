import { quote } from '../../go/strconv-quote.ts';
import type { NumberLiteral } from './number-literal.ts';

/** `offset` is the byte that Go's errors point at. For `.a.b.c` that is the second dot, not the first. */
interface Placed<Kind extends string> {
  readonly kind: Kind;
  readonly offset: number;
}

export type Statement = Text | Action | Branch | TemplateCall | Placed<'break'> | Placed<'continue'>;

interface Text extends Placed<'text'> {
  readonly text: string;
}

export interface Action extends Placed<'action'> {
  readonly pipeline: Pipeline;
}

export interface Branch extends Placed<'if' | 'with' | 'range'> {
  readonly pipeline: Pipeline;
  readonly body: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

export interface TemplateCall extends Placed<'template'> {
  readonly name: string;
  readonly pipeline: Pipeline | undefined;
}

export interface Pipeline extends Placed<'pipeline'> {
  readonly variables: readonly string[];
  /** True for `=`, false for `:=`. */
  readonly isAssignment: boolean;
  readonly commands: readonly [Command, ...Command[]];
}

export interface Command extends Placed<'command'> {
  readonly head: Operand;
  readonly operands: readonly Operand[];
}

export type Operand = Literal | Placed<'dot'> | Identifier | FieldPath | Variable | Chain | Pipeline;

export type Literal = (
  | Placed<'nil'>
  | (Placed<'bool'> & { readonly value: boolean })
  | (Placed<'string'> & { readonly value: string })
  | (Placed<'number'> & { readonly value: NumberLiteral })
) & { readonly spelling: string };

/** The name of a function. */
export interface Identifier extends Placed<'identifier'> {
  readonly name: string;
}

/** `.a.b` */
export interface FieldPath extends Placed<'field'> {
  readonly fields: readonly string[];
}

/** `$name`, or `$name.a.b` */
export interface Variable extends Placed<'variable'> {
  readonly name: string;
  readonly fields: readonly string[];
}

/** `(pipeline).a.b`, or `function.a.b` */
export interface Chain extends Placed<'chain'> {
  readonly receiver: Pipeline | Identifier;
  readonly fields: readonly string[];
}

/** A node that an error can be about. */
export type Site = Operand | Command | TemplateCall;

export function isLiteral(operand: Operand): operand is Literal {
  return 'spelling' in operand;
}

/** A node as Go's errors quote it, with its spacing made regular. */
export function spell(node: Site): string {
  switch (node.kind) {
    case 'nil':
    case 'bool':
    case 'string':
    case 'number':
      return node.spelling;
    case 'dot':
      return '.';
    case 'identifier':
      return node.name;
    case 'field':
      return ['', ...node.fields].join('.');
    case 'variable':
      return [node.name, ...node.fields].join('.');
    case 'chain':
      return [spellOperand(node.receiver), ...node.fields].join('.');
    case 'command':
      return [node.head, ...node.operands].map(spellOperand).join(' ');
    case 'pipeline': {
      const target =
        node.variables.length === 0 ? '' : `${node.variables.join(', ')} ${node.isAssignment ? '' : ':'}= `;
      return target + node.commands.map(spell).join(' | ');
    }
    case 'template':
      return `{{template ${quote(node.name)}${node.pipeline ? ` ${spell(node.pipeline)}` : ''}}}`;
  }
}

export function spellOperand(operand: Operand): string {
  return operand.kind === 'pipeline' ? `(${spell(operand)})` : spell(operand);
}
