import './code.css';
import { Prism } from 'prism-react-renderer';
import type { ReactNode } from 'react';

type Tokens = ReturnType<typeof Prism.tokenize>;

const MAX_COLOURED_LENGTH = 500;

const grammar = {
  // Compositions hold templates, whose actions YAML's own grammar would take for maps.
  action: /\{\{.*?\}\}/,
  ...Prism.languages.yaml,
  // Its own patterns would find a comment in `a#b`, and a number in `us-east-1`.
  comment: /(?<!\S)#.*/,
  number: /(?<=[:-] +)-?\d[\d.]*$/,
};

export const tokensOf = (line: string): Tokens =>
  line.length > MAX_COLOURED_LENGTH ? [line] : Prism.tokenize(line, grammar);

/** A line of a user's file, in colour. */
export function SourceLine({ text }: { text: string }): ReactNode {
  return spansOf(tokensOf(text));
}

function spansOf(tokens: Tokens): ReactNode {
  return tokens.map((token, index) =>
    typeof token === 'string' ? (
      token
    ) : (
      <span key={index} className={`token ${token.type}`}>
        {spansOf([token.content].flat())}
      </span>
    ),
  );
}
