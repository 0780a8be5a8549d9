import { remembered } from '../../../support/remembered.ts';
import { type Coverage, type Part, usesOf } from '../../coverage.ts';
import type { Module } from '../checks/packages.ts';
import { Dict } from '../runtime/dict.ts';
import type { Recorder } from '../runtime/recorder.ts';
import type { Place, Source } from '../syntax/source.ts';
import type { Fork } from './forks.ts';
import type { Node } from './nodes.ts';
import { type Outlined, outlineOf } from './outline.ts';

export interface CoverageOptions {
  /** It must always say the same of one program's sources. */
  readonly isWanted: (source: Source) => boolean;
  /** The variable that the caller takes the program's result from. */
  readonly result: string;
}

const outlines = new WeakMap<readonly Module[], { sources: Set<Source>; outline: Outlined[] }>();

/** A schema counts only in a run that uses it. */
export function coverageOf(recorder: Recorder, { isWanted, result }: CoverageOptions): Coverage<Place> {
  const { modules, expressions, decisions, output } = recorder;
  const { sources, outline: all } = remembered(outlines, modules, () => {
    const wanted = modules.filter(({ source }) => isWanted(source));
    return {
      sources: new Set(wanted.map(({ source }) => source)),
      outline: outlineOf(wanted.flatMap(({ statements }) => statements)),
    };
  });
  const hasRun = (node: Node): boolean => recorder.hasRun(node);
  const outline = all.filter(({ statement, nodes }) => statement.kind !== 'schema' || nodes.some(hasRun));
  const uses = usesOf(
    outline.flatMap(({ mentions, isDead }) => (isDead ? [] : mentions.filter(({ name }) => name !== result))),
    ({ node }) => hasRun(node),
  );
  decisions.readAllOf((output instanceof Dict ? output.get(result) : undefined) ?? output);
  const entriesUsed = decisions.entriesUsed();
  const isTaken = ({ kind, node, outcome }: Fork): boolean => {
    if (kind === 'entry') return entriesUsed.has(node.at);
    return outcome === undefined ? hasRun(node) : decisions.outcomes.get(node)?.has(outcome) === true;
  };

  // An attribute is declared whether or not its default is needed.
  const isInEffect = (node: Node): boolean => node.kind === 'attribute' || hasRun(node);

  const reached = new Map<Part<Place>, boolean | undefined>();
  for (const { parts, nodes, assigns = '' } of outline) {
    for (const line of parts.lines)
      if (line.nodes.some((node) => expressions.has(node))) reached.set(line, line.nodes.some(isInEffect));
    for (const fork of parts.forks)
      if (fork.kind !== 'entry' || decisions.entriesOfTables.has(fork.node.at)) reached.set(fork, isTaken(fork));
    if (parts.variable && uses.has(assigns) && nodes.some(hasRun)) reached.set(parts.variable, uses.get(assigns));
  }
  return { reached, comparisons: decisions.comparisons().filter(({ at }) => sources.has(at.source)) };
}
