import type { ReactNode } from 'react';
import { visible } from '../ui/words.ts';
import { SourceLine } from './source-line.tsx';
import { PlaceLink } from './source-links.tsx';

export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly excerpt?: string;
}

const NUMBERED_LINE = /^([> ]) +(\d*) \|(?: (.*))?$/s;

export const placeOf = ({ file, line, column }: Place): string => [file, line, column].filter(Boolean).join(':');

/** A place in a file, with the lines around it. */
export function Excerpt({ place }: { place: Place }): ReactNode {
  if (!place.excerpt)
    return (
      place.file && (
        <code className="muted">
          <PlaceLink place={place}>{placeOf(place)}</PlaceLink>
        </code>
      )
    );
  const all = place.excerpt.split('\n').map((row) => {
    const [, pointer, number = '', text = ''] = NUMBERED_LINE.exec(row) ?? ['', '', '', row];
    return { isMarked: pointer === '>', number, text };
  });
  // A caret under the start of a line says no more than the line's own mark.
  const marked = all.find(({ isMarked }) => isMarked);
  const rows = all.filter(({ number, text }) => number !== '' || text.indexOf('^') !== marked?.text.search(/\S/));
  const margin = Math.min(...rows.map(({ text }) => text.search(/\S/)).filter((start) => start >= 0));
  return (
    <figure className="excerpt">
      {place.file && (
        <figcaption>
          <PlaceLink place={place}>{placeOf(place)}</PlaceLink>
        </figcaption>
      )}
      <div className="source" tabIndex={0}>
        {rows.map(({ isMarked, number, text }, index) => (
          <div key={index} className="source-line" data-number={number} aria-current={isMarked || undefined}>
            <SourceLine text={visible(text.slice(margin))} />
          </div>
        ))}
      </div>
    </figure>
  );
}
