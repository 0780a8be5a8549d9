import { type Branch, type Coverage, usesOf } from '../../coverage.ts';
import { Dict } from '../runtime/dict.ts';
import type { Recorder } from '../runtime/recorder.ts';
import type { Place, Source } from '../syntax/source.ts';
import type { Node } from './nodes.ts';
import { type Fork, type Outlined, outlineOf } from './outline.ts';

/** `result` names the variable that the caller takes the program's result from. */
export function coverageOf(recorder: Recorder, isWanted: (source: Source) => boolean, result: string): Coverage<Place> {
  const { modules, expressions, decisions } = recorder;
  const hasRun = (node: Node): boolean => recorder.hasRun(node);
  const outline = modules
    .filter(({ source }) => isWanted(source))
    .flatMap(({ statements }) => outlineOf(statements))
    .filter(({ statement, lines }) => statement.kind !== 'schema' || lines.some((nodes) => nodes.some(hasRun)));
  const dead = deadAmong(outline);
  const live = outline.filter((outlined) => !dead.has(outlined));

  const { output } = recorder;
  decisions.readAllOf((output instanceof Dict ? output.get(result) : undefined) ?? output);
  const used = decisions.entriesUsed();
  const isTaken = ({ kind, node, outcome }: Fork): boolean | undefined => {
    if (kind === 'entry') return decisions.entriesOfTables.has(node.at) ? used.has(node.at) : undefined;
    return outcome === undefined ? hasRun(node) : decisions.outcomes.get(node)?.has(outcome) === true;
  };
  const forks = live
    .flatMap((outlined) => outlined.forks)
    .flatMap((fork) => {
      const { node, ...branch } = fork;
      const taken = isTaken(fork);
      return taken === undefined ? [] : { ...branch, taken };
    });
  return {
    lines: outline.flatMap((outlined) =>
      outlined.lines.flatMap((nodes) => {
        const at = nodes.find((node) => expressions.has(node))?.at;
        return at ? { at, ran: nodes.some(hasRun), isDead: dead.has(outlined) } : [];
      }),
    ),
    branches: [...forks, ...variablesIn(live, hasRun, result)],
    comparisons: decisions.comparisons().filter(({ at }) => isWanted(at.source)),
  };
}

/** The lambdas that no other code can lead to. */
function deadAmong(outline: readonly Outlined[]): Set<Outlined> {
  const live = new Set(outline.filter(({ isLambda }) => !isLambda));
  const lambdas = outline.filter(({ isLambda }) => isLambda);
  for (const { reads } of lambdas.length > 0 ? live : []) {
    const names = new Set(reads.map(({ name }) => name));
    for (const lambda of lambdas) if (names.has(lambda.assigns ?? '')) live.add(lambda);
  }
  return new Set(lambdas.filter((lambda) => !live.has(lambda)));
}

function variablesIn(outline: readonly Outlined[], hasRun: (node: Node) => boolean, result: string): Branch<Place>[] {
  const uses = usesOf(
    outline.flatMap(({ reads, assigns }) =>
      reads.flatMap((node) => (node.name === result ? [] : { name: node.name, ran: hasRun(node), within: assigns })),
    ),
  );
  return outline.flatMap(({ statement: { at }, end, assigns: code, lines }) => {
    const isUsed = uses.get(code ?? '');
    if (code === undefined || isUsed === undefined) return [];
    return { kind: 'variable', at, end, code, taken: isUsed && lines.some((nodes) => nodes.some(hasRun)) };
  });
}
