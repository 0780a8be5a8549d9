import type { ReactNode } from 'react';
import type { Cause, Caused } from '../api/types.ts';
import { textLine, type YamlLine } from '../code/yaml-lines.ts';
import { Paged } from '../ui/paged.tsx';
import { counted, visible } from '../ui/words.ts';
import { DiffLine } from './diff-line.tsx';

const SIDES: Readonly<Record<string, 'added' | 'removed'>> = { '+': 'added', '-': 'removed' };

const lineOf = (text: string): YamlLine => textLine(text.slice(1), '');

/** The changed lines behind a group or an error, with the values of its XRs that they read. */
export function Causes({ causes = [], moreCauses, areCausesUnsure }: Caused): ReactNode {
  if (causes.length === 0) return null;
  return (
    <section className="divided causes" aria-label="Causes">
      <Paged items={causes} size={3} noun="edit">
        {(cause) => <CauseDiff key={`${cause.file}:${cause.line}`} cause={cause} isSure={!areCausesUnsure} />}
      </Paged>
      {moreCauses && <p className="cause-heading muted">And {counted(moreCauses, 'other edit')}</p>}
    </section>
  );
}

function CauseDiff({ cause, isSure }: { cause: Cause; isSure: boolean }): ReactNode {
  const { file, line, isFileRemoved, diff, reads = [] } = cause;
  const [removed = [], added = []] = ['-', '+'].map((mark) => diff.filter((text) => text.startsWith(mark)).map(lineOf));
  const otherOf = (text: string): YamlLine | undefined =>
    removed.length === 1 && added.length === 1 ? { '-': added[0], '+': removed[0] }[text.charAt(0)] : undefined;
  return (
    <div>
      <p className="cause-heading">
        {isSure ? 'Because of' : 'May come from'} {isFileRemoved && 'the removal of '}
        <code>{visible(isFileRemoved ? file : `${file}:${line}`)}</code>
      </p>
      <div className="diff">
        {(isFileRemoved ? [] : diff).map((text, index) => (
          <DiffLine key={index} side={SIDES[text.charAt(0)] ?? 'same'} line={lineOf(text)} other={otherOf(text)} />
        ))}
      </div>
      {reads.length > 0 && (
        <ul className="cause-reads">
          {reads.map(({ path, values, moreValues }) => (
            <li key={path}>
              <code>{visible(path)}</code> is{' '}
              <code>{visible(values.map((value) => JSON.stringify(value)).join(' or '))}</code>
              {moreValues && `, or ${counted(moreValues, 'other value')}`}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
