import { groupBy } from '../../../support/group-by.ts';
import { remembered } from '../../../support/remembered.ts';
import { needsOfAll, type Part } from '../../coverage.ts';
import { toText } from '../../go/bytes.ts';
import type { Definition } from '../runtime/run.ts';
import { type Branch, type Statement, spell } from '../syntax/ast.ts';
import type { Source } from '../syntax/source.ts';
import { type Fork, forksOf, forksOfBlock } from './forks.ts';
import { needsIn, tablesIn } from './needs.ts';
import { calleeOf, endOf, sitesOf, statementsIn } from './nodes.ts';

/** What is known of a template without running it. Its places are lines, and a variable's name has its definition's. */
export interface Outline {
  readonly lines: readonly (Part<number> & { readonly statements: readonly Statement[] })[];
  readonly forks: readonly Fork[];
  readonly assignments: readonly (Part<number> & { readonly statement: Statement; readonly name: string })[];
  readonly mentions: readonly {
    readonly statement: Statement;
    readonly name: string;
    readonly within: string | undefined;
  }[];
}

type Definitions = ReadonlyMap<string, Definition>;

const outlines = new WeakMap<Definitions, Outline>();

export function outlineOf(source: Source, definitions: Definitions): Outline {
  return remembered(outlines, definitions, () => {
    const liveNames = liveAmong(definitions, source.name);
    const around = conditionsAround(definitions.get(source.name)?.body ?? [], []);
    const all = [...definitions.values()].flatMap(({ name, body }) => {
      const [needs, tables] = [needsIn(body), tablesIn(body)];
      return statementsIn(body).map((statement) => {
        const sites = sitesOf(statement);
        const [at, end] = [
          source.lineAt(statement.offset),
          source.lineAt(Math.max(statement.offset, ...sites.map(endOf))),
        ];
        const assigns = statement.kind === 'action' ? statement.pipeline.variables[0] : undefined;
        return {
          statement,
          sites,
          at,
          end,
          assigns,
          definition: name,
          conditions: around.get(statement),
          needs: needs.get(statement) ?? [],
          tables,
          isDead: !liveNames.has(name),
        };
      });
    });
    const live = all.filter(({ isDead }) => !isDead);
    const onLines = all.flatMap((each) =>
      linesOf(each.statement, each.at, each.end).map((line) => ({ ...each, line })),
    );
    return {
      lines: [...groupBy(onLines, ({ line }) => line)].map(([at, there]) => ({
        kind: 'line',
        at,
        end: at,
        conditions: there.every(({ conditions }) => conditions)
          ? there.flatMap(({ conditions = [] }) => conditions)
          : undefined,
        needs: needsOfAll(there.map(({ needs }) => needs)),
        isDead: there.every(({ isDead }) => isDead),
        statements: there.map(({ statement }) => statement),
      })),
      forks: live.flatMap(({ statement, sites, end, conditions: outer, needs, tables }) => {
        const conditions = outer && statement.kind === 'if' ? [...outer, codeOf(statement)] : undefined;
        return [
          ...('body' in statement ? forksOfBlock(statement, startsOnLine(statement.body, source, end)) : []),
          ...sites.flatMap((site) => (site.kind === 'command' ? forksOf(site, tables.get(site)) : [])),
        ].map((fork) => ({
          ...fork,
          at: source.lineAt(fork.at),
          end: source.lineAt(fork.end),
          conditions,
          needs: [...needs, ...(fork.needs ?? [])],
        }));
      }),
      assignments: live.flatMap(({ statement, at, end, assigns: code, definition }) =>
        code === undefined ? [] : { kind: 'variable', at, end, code, statement, name: definition + code },
      ),
      mentions: live.flatMap(({ statement, sites, assigns, definition }) =>
        sites.flatMap((site) =>
          site.kind === 'variable'
            ? { statement, name: definition + site.name, within: assigns && definition + assigns }
            : [],
        ),
      ),
    };
  });
}

const codeOf = ({ pipeline }: Branch): string => toText(spell(pipeline));

/** Only within `if`, since `with` and `range` change what the dot means. A statement that is missing has no such list. */
function conditionsAround(body: readonly Statement[], outer: readonly string[]): Map<Statement, readonly string[]> {
  return new Map(
    body.flatMap((statement) => [
      [statement, outer] as const,
      ...(statement.kind === 'if'
        ? conditionsAround([...statement.body, ...statement.otherwise], [...outer, codeOf(statement)])
        : []),
    ]),
  );
}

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

function startsOnLine(body: readonly Statement[], source: Source, line: number): boolean {
  return body.slice(0, 2).some((statement) => {
    const first = source.lineAt(statement.offset);
    return linesOf(statement, first, first).includes(line);
  });
}
