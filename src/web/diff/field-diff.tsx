import './diff.css';
import { CornerLeftUp, UnfoldVertical } from 'lucide-react';
import { Fragment, type ReactNode, useMemo } from 'react';
import type { FieldChange } from '../api/types.ts';
import { Paged } from '../ui/paged.tsx';
import { useRemembered } from '../ui/visit.tsx';
import { counted, visible } from '../ui/words.ts';
import { useDiffOptions } from './diff-controls.tsx';
import { DiffLine } from './diff-line.tsx';
import { folded } from './folds.ts';
import { type Row, rowsOf } from './rows.ts';

interface FieldDiffProps {
  fields: readonly FieldChange[];
  /** A resource that is created or deleted has nothing to set beside it. */
  isOneSided?: boolean;
  /** The paths that force a replacement. */
  replacing?: readonly string[] | undefined;
}

export function FieldDiff({ fields, isOneSided = false, replacing }: FieldDiffProps): ReactNode {
  const options = useDiffOptions();
  const isSplit = options.isSplit && !isOneSided;
  const [opened = [], setOpened] = useRemembered<readonly number[]>('folds');
  const rows = useMemo(() => rowsOf(fields, replacing), [fields, replacing]);
  return (
    <div className={isSplit ? 'diff split' : 'diff'}>
      <Paged items={folded(rows, options.search, opened)} size={100} noun="line">
        {(row, index) => (
          <Fragment key={index}>
            {row.kind === 'fold' ? (
              <button type="button" className="diff-fold" onClick={() => setOpened([...opened, row.start])}>
                <UnfoldVertical /> Show {counted(row.rows.length, 'unchanged line')}
              </button>
            ) : (
              <DiffRow row={row} isSplit={isSplit} />
            )}
          </Fragment>
        )}
      </Paged>
    </div>
  );
}

function DiffRow({ row, isSplit }: { row: Row; isSplit: boolean }): ReactNode {
  switch (row.kind) {
    case 'parent':
      return <div className="diff-parent">{visible(row.path) || 'top level'}</div>;
    case 'forces':
      return (
        <div className="diff-forces">
          <CornerLeftUp /> Forces a replacement
        </div>
      );
    case 'same':
      return (
        <>
          <DiffLine side="same" line={row.line} />
          {isSplit && <DiffLine side="same" line={row.line} />}
        </>
      );
    case 'change':
      return (
        <>
          {(isSplit || row.before) && <DiffLine side="removed" line={row.before} other={row.after} />}
          {(isSplit || row.after) && <DiffLine side="added" line={row.after} other={row.before} />}
        </>
      );
  }
}
