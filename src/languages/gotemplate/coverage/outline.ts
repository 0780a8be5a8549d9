import { remembered } from '../../../support/remembered.ts';
import { type Branch, isTrivial, type Test } from '../../coverage.ts';
import { toText } from '../../go/bytes.ts';
import type { Definition } from '../runtime/run.ts';
import { type Command, isLiteral, type Operand, type Site, type Statement, spell } from '../syntax/ast.ts';
import type { Source } from '../syntax/source.ts';
import type { Decisions } from './decisions.ts';
import { TESTS } from './tests.ts';

/** A branch by its offsets, with the way to tell whether a run took it. */
export interface Fork extends Omit<Branch<number>, 'taken'> {
  readonly isTaken: (decisions: Decisions) => boolean | undefined;
}

/** What is known of a statement without running it. */
export interface Outlined {
  readonly statement: Statement;
  readonly definition: string;
  readonly isDead: boolean;
  readonly lines: readonly number[];
  /** The offset of its last operand. The statements of its body do not count. */
  readonly end: number;
  readonly forks: readonly Fork[];
  readonly reads: readonly string[];
  readonly assigns: string | undefined;
}

type Definitions = ReadonlyMap<string, Definition>;

const outlines = new WeakMap<Definitions, Outlined[]>();

export function outlineOf(source: Source, definitions: Definitions): Outlined[] {
  return remembered(outlines, definitions, () => {
    const live = liveAmong(definitions, source.name);
    return [...definitions.values()].flatMap(({ name, body }) =>
      statementsIn(body).map((statement) => {
        const sites = sitesOf(statement);
        const end = Math.max(statement.offset, ...sites.map(endOf));
        return {
          statement,
          definition: name,
          isDead: !live.has(name),
          lines: linesOf(statement, source.lineAt(statement.offset), source.lineAt(end)),
          end,
          forks: [
            ...('body' in statement
              ? bothWays(
                  statement.pipeline,
                  statement.pipeline,
                  startsOnLine(statement.body, source, source.lineAt(end)),
                )
              : []),
            ...sites.flatMap((site) => (site.kind === 'command' ? forksOf(site) : [])),
          ],
          reads: sites.flatMap((site) => (site.kind === 'variable' ? site.name : [])),
          assigns: statement.kind === 'action' ? statement.pipeline.variables[0] : undefined,
        };
      }),
    );
  });
}

function statementsIn(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) =>
    'body' in statement
      ? [statement, ...statementsIn(statement.body), ...statementsIn(statement.otherwise)]
      : statement,
  );
}

function sitesOf(statement: Statement): Site[] {
  return 'pipeline' in statement && statement.pipeline ? sitesIn(statement.pipeline) : [];
}

function sitesIn(site: Site): Site[] {
  if (site.kind === 'pipeline') return [site, ...site.commands.flatMap(sitesIn)];
  if (site.kind === 'command') return [site, ...[site.head, ...site.operands].flatMap(sitesIn)];
  return site.kind === 'chain' ? [site, ...sitesIn(site.receiver)] : [site];
}

const endOf = (site: Site): number => site.offset + (site.kind === 'string' ? site.spelling.length - 1 : 0);
const lastIn = (site: Site): number => Math.max(...sitesIn(site).map(endOf));

/** Text that is blank, a YAML comment or a separator is not code. */
function linesOf(statement: Statement, first: number, last: number): number[] {
  if (statement.kind !== 'text') return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return statement.text.split('\n').flatMap((row, index) => (/^\s*(?!---)[^\s#]/.test(row) ? first + index : []));
}

/** The definitions that the main text can lead to. Any of them can be the one whose name is computed. */
function liveAmong(definitions: Definitions, main: string): Set<string> {
  const live = new Set([main]);
  for (const name of live) {
    for (const statement of statementsIn(definitions.get(name)?.body ?? [])) {
      if (statement.kind === 'template') live.add(statement.name);
      for (const site of sitesOf(statement)) {
        if (site.kind !== 'command' || calleeOf(site) !== 'include') continue;
        const [included] = site.operands;
        if (included?.kind !== 'string') return new Set(definitions.keys());
        live.add(included.value);
      }
    }
  }
  return live;
}

const calleeOf = ({ head }: Command): string => (head.kind === 'identifier' ? head.name : '');

function fork(kind: Fork['kind'], code: Site, isTaken: Fork['isTaken']): Fork {
  return { kind, at: code.offset, end: lastIn(code), code: toText(spell(code)), isTaken };
}

function outcomeOf(kind: Fork['kind'], code: Site, decided: Site, outcome: boolean): Fork {
  return { ...fork(kind, code, ({ outcomes }) => outcomes.get(decided)?.has(outcome) === true), outcome };
}

function bothWays(code: Site, decided: Site, isGuard: boolean): Fork[] {
  return [
    outcomeOf(isGuard ? 'guard' : 'condition', code, decided, true),
    outcomeOf('condition', code, decided, false),
  ];
}

function startsOnLine(body: readonly Statement[], source: Source, line: number): boolean {
  return body.slice(0, 2).some((statement) => {
    const first = source.lineAt(statement.offset);
    return linesOf(statement, first, first).includes(line);
  });
}

function forksOf(command: Command): Fork[] {
  const { head, operands } = command;
  const name = calleeOf(command);
  const compares = TESTS.get(name);
  if (compares) {
    if (operands.some((operand) => asksForPresence(operand, compares.test))) return [];
    const outcomes = compares.test === 'order' ? [true, false] : [compares.onMatch];
    return outcomes.map((outcome) => outcomeOf('comparison', command, head, outcome));
  }
  if (name === 'and' || name === 'or')
    return operands.slice(1).map((operand) => fork('operand', operand, ({ outcomes }) => outcomes.has(operand)));
  if (name === 'default') return [fork('operand', command, ({ outcomes }) => outcomes.get(head)?.has(true) === true)];
  if (name === 'ternary') return bothWays(command, head, true);
  return name === 'dict' ? entriesOf(command) : [];
}

function asksForPresence(operand: Operand, test: Test): boolean {
  if (!isLiteral(operand)) return false;
  return (
    operand.kind === 'nil' || isTrivial(operand.kind === 'number' ? Number(operand.spelling) : operand.value, test)
  );
}

function entriesOf({ head, operands }: Command): Fork[] {
  return operands.flatMap((key, index) => {
    if (index % 2 === 1 || key.kind !== 'string') return [];
    const isTaken: Fork['isTaken'] = ({ tables }) => {
      const use = tables.get(head);
      return use?.isLookedUp ? use.isReadWhole || use.keys.has(key.value) : undefined;
    };
    return { ...fork('entry', key, isTaken), end: lastIn(operands[index + 1] ?? key) };
  });
}
