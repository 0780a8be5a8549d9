import type { Command, Site, Statement } from '../syntax/ast.ts';

export function statementsIn(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) =>
    'body' in statement
      ? [statement, ...statementsIn(statement.body), ...statementsIn(statement.otherwise)]
      : statement,
  );
}

export function sitesOf(statement: Statement): Site[] {
  return 'pipeline' in statement && statement.pipeline ? sitesIn(statement.pipeline) : [];
}

function sitesIn(site: Site): Site[] {
  if (site.kind === 'pipeline') return [site, ...site.commands.flatMap(sitesIn)];
  if (site.kind === 'command') return [site, ...[site.head, ...site.operands].flatMap(sitesIn)];
  return site.kind === 'chain' ? [site, ...sitesIn(site.receiver)] : [site];
}

export const endOf = (site: Site): number => site.offset + (site.kind === 'string' ? site.spelling.length - 1 : 0);
export const lastIn = (site: Site): number => Math.max(...sitesIn(site).map(endOf));

export const calleeOf = ({ head }: Command): string => (head.kind === 'identifier' ? head.name : '');
