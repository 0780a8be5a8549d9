import type { ReactNode } from 'react';
import { useCoverage } from '../api/renders.ts';
import type { FileCoverage, Render } from '../api/types.ts';
import { PlaceLink } from '../code/source-links.tsx';
import { Paged } from '../ui/paged.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { counted } from '../ui/words.ts';

/** For each file, how much of its code ran, with links to what did not. */
export function LinesRun({ render }: { render: Render }): ReactNode {
  return (
    <Loaded query={useCoverage(render)}>
      {({ items }) =>
        items.length === 0 ? (
          <Notice title="No code was followed">
            Only templates, KCL and patches that a built-in function runs are.
          </Notice>
        ) : (
          <section className="card divided" aria-label="Lines run">
            <Paged items={items} size={20} noun="file">
              {(lines) => <FileLines key={lines.file} {...lines} />}
            </Paged>
            <p className="padded muted small">Beside the text, ✓ marks a line that ran and ○ one that did not.</p>
          </section>
        )
      }
    </Loaded>
  );
}

function FileLines({ file, ran, missed }: FileCoverage): ReactNode {
  return (
    <div className="padded stack-tight">
      <p>
        <code>
          <PlaceLink place={{ file, line: ran[0] ?? missed[0] }}>{file}</PlaceLink>
        </code>
        : {ran.length.toLocaleString('en')} of {counted(ran.length + missed.length, 'line')} of code ran.
      </p>
      {missed.length > 0 && (
        <div className="names muted">
          Did not run:
          <Paged items={spansOf(missed)} size={24} noun="place">
            {([first, last]) => (
              <PlaceLink key={first} place={{ file, line: first }}>
                {first === last ? `line ${first}` : `lines ${first}–${last}`}
              </PlaceLink>
            )}
          </Paged>
        </div>
      )}
    </div>
  );
}

function spansOf(ascending: readonly number[]): [first: number, last: number][] {
  const spans: [number, number][] = [];
  for (const line of ascending) {
    const span = spans.at(-1);
    if (span?.[1] === line - 1) span[1] = line;
    else spans.push([line, line]);
  }
  return spans;
}
