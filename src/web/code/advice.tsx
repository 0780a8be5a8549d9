import type { ReactNode } from 'react';
import { visible } from '../ui/words.ts';

const SENTENCE = /^\p{Lu}\S*[^:\s] /u;

/** A message or a fix. Its later lines that are no sentences are code, set so that it keeps its indentation. */
export function Advice({ text, before, after }: { text: string; before?: ReactNode; after?: ReactNode }): ReactNode {
  const [first, ...later] = visible(text).split('\n');
  const blocks: { isCode: boolean; lines: string[] }[] = [];
  for (const line of later) {
    const isCode = !SENTENCE.test(line);
    const last = blocks.at(-1);
    if (isCode && last?.isCode) last.lines.push(line);
    else if (line.trim() !== '') blocks.push({ isCode, lines: [line] });
  }
  return (
    <>
      <p className="diagnostic-text">
        {before}
        {first} {after}
      </p>
      {blocks.map(({ isCode, lines }, index) =>
        isCode ? (
          <pre key={index} className={lines.length > 1 ? 'snippet' : 'snippet diagnostic-text'} tabIndex={0}>
            {withoutMargin(lines).join('\n').trimEnd()}
          </pre>
        ) : (
          <p key={index}>{lines}</p>
        ),
      )}
    </>
  );
}

function withoutMargin(lines: readonly string[]): string[] {
  const margin = Math.min(...lines.map((line) => line.search(/\S/)).filter((start) => start >= 0));
  return lines.map((line) => line.slice(margin));
}
