import { UnsupportedError } from '../../../support/errors.ts';
import { toText } from '../../go/bytes.ts';
import { GoError } from '../../go/errors.ts';
import { quote, unquote } from '../../go/strconv-quote.ts';
import { locateLimit } from '../errors.ts';
import {
  type Branch,
  type Command,
  isLiteral,
  type Operand,
  type Pipeline,
  type Statement,
  spell,
  type TemplateCall,
} from './ast.ts';
import type { Delimiters, Token, TokenKind } from './lexer.ts';
import { type NumberLiteral, readCharacterLiteral, readComplexLiteral, readNumberLiteral } from './number-literal.ts';
import { Scope } from './scope.ts';
import type { Source } from './source.ts';
import { spells, TokenStream } from './token-stream.ts';

/** The body of each template by its name. The text outside any `define` has the name of the source. */
type Definitions = ReadonlyMap<string, readonly Statement[]>;

/** An action that ends a list of statements. */
interface Terminator {
  readonly kind: 'end' | 'else';
}

const MAX_NESTING = 500;
const termKinds: readonly TokenKind[] = ['identifier', 'field', 'variable', 'string', 'character', 'number', 'complex'];

/** Throws a `Fault` at the first syntax error. */
export function parse(source: Source, delimiters: Delimiters, isFunction: (name: string) => boolean): Definitions {
  const tokens = new TokenStream(source, delimiters);
  try {
    return new Parser(tokens, isFunction).parseFile(source.name);
  } catch (error) {
    throw locateLimit(error, source, tokens.furthestOffset);
  }
}

function isBlank(body: readonly Statement[]): boolean {
  return body.every((statement) => statement.kind === 'text' && !/[^\s\x85]|\ufeff/.test(toText(statement.text)));
}

function isTerminator(parsed: Statement | Terminator): parsed is Terminator {
  return parsed.kind === 'end' || parsed.kind === 'else';
}

function startsTerm(token: Token): boolean {
  return termKinds.includes(token.kind) || spells(token, '.') || spells(token, 'nil') || spells(token, '(');
}

class Parser {
  private readonly tokens: TokenStream;
  private readonly isFunction: (name: string) => boolean;
  private readonly definitions = new Map<string, readonly Statement[]>();
  private scope = new Scope();
  private isInRange = false;
  private nesting = 0;

  constructor(tokens: TokenStream, isFunction: (name: string) => boolean) {
    this.tokens = tokens;
    this.isFunction = isFunction;
  }

  /** file: (define | statement)* */
  parseFile(name: string): Definitions {
    const { tokens } = this;
    const body: Statement[] = [];
    while (tokens.peek().kind !== 'end-of-input') {
      if (tokens.peek().kind === 'open' && spells(tokens.peekSecond(), 'define')) {
        this.parseDefine();
        continue;
      }
      const statement = this.parseStatement();
      if (isTerminator(statement)) return tokens.fail(`unexpected {{${statement.kind}}}`);
      body.push(statement);
    }
    this.register(name, body);
    return this.definitions;
  }

  /** define: "{{" "define" STRING "}}" statement* end */
  private parseDefine(): void {
    const context = 'define clause';
    this.tokens.next();
    this.tokens.nextAfterSpace();
    const name = this.stringOf(this.tokens.expect('string', context));
    this.tokens.expect('close', context);
    this.parseDefinitionBody(name, context);
  }

  /** A definition sees none of the variables or loops around it. Go reports a block's stray `else` at its opening. */
  private parseDefinitionBody(name: string, context: string, openingOffset?: number): void {
    const { scope, isInRange } = this;
    this.scope = new Scope();
    this.isInRange = false;
    this.tokens.actionOffset = undefined;
    const { body, terminator } = this.parseStatements();
    if (terminator !== 'end') this.tokens.fail(`unexpected {{else}} in ${context}`, openingOffset);
    this.register(name, body);
    this.scope = scope;
    this.isInRange = isInRange;
  }

  private register(name: string, body: readonly Statement[]): void {
    if (isBlank(this.definitions.get(name) ?? [])) this.definitions.set(name, body);
    else if (!isBlank(body)) this.tokens.fail(`template: multiple definition of template ${quote(name)}`);
  }

  private parseStatements(): { body: Statement[]; terminator: Terminator['kind'] } {
    const body: Statement[] = [];
    while (this.tokens.skipSpace().kind !== 'end-of-input') {
      const statement = this.parseStatement();
      if (isTerminator(statement)) return { body, terminator: statement.kind };
      body.push(statement);
    }
    return this.tokens.fail('unexpected EOF');
  }

  /** statement: TEXT | "{{" action */
  private parseStatement(): Statement | Terminator {
    const { tokens } = this;
    const token = tokens.nextAfterSpace();
    if (token.kind === 'text') return { kind: 'text', offset: token.offset, text: token.text };
    if (token.kind !== 'open') tokens.unexpected(token, 'input');
    tokens.actionOffset = token.offset;
    const action = this.parseAction();
    tokens.actionOffset = undefined;
    return action;
  }

  private parseAction(): Statement | Terminator {
    const { tokens } = this;
    const token = tokens.skipSpace();
    const keyword = token.kind === 'keyword' ? token.text : undefined;
    switch (keyword) {
      case 'if':
      case 'with':
      case 'range':
        return this.parseBranch(keyword);
      case 'template':
      case 'block':
        return this.parseTemplateCall(keyword);
      case 'break':
      case 'continue':
        tokens.next();
        tokens.expect('close', `{{${keyword}}}`);
        if (!this.isInRange) tokens.fail(`{{${keyword}}} outside {{range}}`);
        return { kind: keyword, offset: token.offset };
      case 'else':
      case 'end': {
        tokens.next();
        const following = tokens.skipSpace();
        const isChained = keyword === 'else' && (spells(following, 'if') || spells(following, 'with'));
        if (!isChained) tokens.expect('close', keyword);
        return { kind: keyword };
      }
      default:
        return { kind: 'action', offset: token.offset, pipeline: this.parsePipeline('command') };
    }
  }

  /** branch: KIND pipeline "}}" statement* (end | else statement* end | "{{" "else" branch) */
  private parseBranch(kind: Branch['kind']): Branch {
    const { tokens, isInRange } = this;
    const { mark } = this.scope;
    this.descend();
    tokens.next();
    const pipeline = this.parsePipeline(kind);
    this.isInRange ||= kind === 'range';
    const { body, terminator } = this.parseStatements();
    this.isInRange = isInRange;
    const otherwise = terminator === 'else' ? this.parseElse(kind) : [];
    this.scope.forgetSince(mark);
    this.nesting--;
    return { kind, offset: pipeline.offset, pipeline, body, otherwise };
  }

  private parseElse(kind: Branch['kind']): Statement[] {
    if (spells(this.tokens.peek(), kind)) return [this.parseBranch(kind)];
    const { body, terminator } = this.parseStatements();
    return terminator === 'end' ? body : this.tokens.fail('expected end; found {{else}}');
  }

  /** call: "template" STRING pipeline? "}}" | "block" STRING pipeline "}}" statement* end */
  private parseTemplateCall(keyword: 'template' | 'block'): TemplateCall {
    const { tokens } = this;
    const context = `${keyword} clause`;
    tokens.next();
    const nameToken = tokens.expect('string', context);
    const name = this.stringOf(nameToken);
    const call = { kind: 'template', offset: nameToken.offset, name, pipeline: undefined } as const;
    if (keyword === 'template' && tokens.skipSpace().kind === 'close') {
      tokens.next();
      return call;
    }
    const pipeline = this.parsePipeline(context);
    if (keyword === 'block') {
      this.descend();
      this.parseDefinitionBody(name, context, tokens.furthestOffset);
      this.nesting--;
    }
    return { ...call, pipeline };
  }

  /** pipeline: targets? command ("|" command)*, with the "}}" or ")" that ends it */
  private parsePipeline(context: string, closer: 'close' | ')' = 'close'): Pipeline {
    const { tokens } = this;
    const { offset } = tokens.skipSpace();
    const targets = this.parseTargets(context);
    const commands: Command[] = [];
    while (startsTerm(tokens.skipSpace())) commands.push(this.parseCommand());
    const last = tokens.next();
    if (last.kind !== closer && !spells(last, closer)) tokens.unexpected(last, context);

    const [first, ...later] = commands;
    if (!first) return tokens.fail(`missing value for ${context}`);
    const inert = later.findIndex(({ head }) => isLiteral(head) || head.kind === 'dot');
    if (inert >= 0) tokens.fail(`non executable command in pipeline stage ${inert + 2}`);
    return { kind: 'pipeline', offset, ...targets, commands: [first, ...later] };
  }

  /** targets: VARIABLE ("," VARIABLE)? (":=" | "=") */
  private parseTargets(context: string): Pick<Pipeline, 'variables' | 'isAssignment'> {
    const { tokens } = this;
    const variables: string[] = [];
    while (tokens.peek().kind === 'variable') {
      const operator = tokens.peekSecond();
      if (!spells(operator, ':=') && !spells(operator, '=') && !spells(operator, ',')) break;
      const name = tokens.next().text;
      tokens.nextAfterSpace();
      variables.push(name);
      this.scope.declare(name);
      if (operator.text !== ',') return { variables, isAssignment: operator.text === '=' };
      if (context !== 'range' || variables.length > 1) tokens.fail(`too many declarations in ${context}`);
      const { kind } = tokens.skipSpace();
      if (kind !== 'variable' && kind !== 'close') tokens.fail('range can only initialize variables');
    }
    return { variables, isAssignment: false };
  }

  /** command: operand (SPACE operand)*, with any "|" after it */
  private parseCommand(): Command {
    const { tokens } = this;
    const { offset } = tokens.peek();
    const head = this.parseOperand();
    const operands: Operand[] = [];
    while (tokens.peek().kind === 'space' && startsTerm(tokens.skipSpace())) operands.push(this.parseOperand());
    const following = tokens.peek();
    if (spells(following, '|')) tokens.next();
    else if (following.kind !== 'close' && !spells(following, ')')) tokens.unexpected(following, 'operand');
    return { kind: 'command', offset, head, operands };
  }

  /** operand: term FIELD* */
  private parseOperand(): Operand {
    const { tokens } = this;
    const term = this.parseTerm();
    const { offset } = tokens.peek();
    const fields: string[] = [];
    while (tokens.peek().kind === 'field') fields.push(tokens.next().text.slice(1));
    if (fields.length === 0) return term;
    if (term.kind === 'pipeline' || term.kind === 'identifier')
      return { kind: 'chain', offset, receiver: term, fields };
    if ('fields' in term) return { ...term, offset, fields: [...term.fields, ...fields] };
    return tokens.fail(`unexpected . after term ${quote(spell(term))}`);
  }

  /** term: literal | "." | FIELD | VARIABLE | IDENTIFIER | "(" pipeline ")" */
  private parseTerm(): Operand {
    const { tokens } = this;
    const token = tokens.next();
    const { offset, text } = token;
    switch (token.kind) {
      case 'keyword':
        return text === '.' ? { kind: 'dot', offset } : { kind: 'nil', offset, spelling: text };
      case 'field':
        return { kind: 'field', offset, fields: [text.slice(1)] };
      case 'variable':
        if (!this.scope.has(text)) tokens.fail(`undefined variable ${quote(text)}`);
        return { kind: 'variable', offset, name: text, fields: [] };
      case 'identifier':
        if (text === 'true' || text === 'false')
          return { kind: 'bool', offset, spelling: text, value: text === 'true' };
        if (!this.isFunction(text)) tokens.fail(`function ${quote(text)} not defined`);
        return { kind: 'identifier', offset, name: text };
      case 'string':
        return { kind: 'string', offset, spelling: text, value: this.stringOf(token) };
      case 'symbol': {
        this.descend();
        const pipeline = this.parsePipeline('parenthesized pipeline', ')');
        this.nesting--;
        return pipeline;
      }
      default:
        return { kind: 'number', offset, spelling: text, value: this.numberOf(token) };
    }
  }

  private stringOf({ text }: Token): string {
    return unquote(text) ?? this.tokens.fail('invalid syntax');
  }

  private numberOf({ kind, text }: Token): NumberLiteral {
    try {
      if (kind === 'character') return readCharacterLiteral(text);
      return kind === 'complex' ? readComplexLiteral(text) : readNumberLiteral(text);
    } catch (error) {
      if (!(error instanceof GoError)) throw error;
      return this.tokens.fail(error.message);
    }
  }

  private descend(): void {
    if (++this.nesting > MAX_NESTING) {
      throw new UnsupportedError(
        `blocks and parentheses are nested beyond Crosscheck's limit of ${MAX_NESTING} levels`,
      );
    }
  }
}
