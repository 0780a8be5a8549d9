import { isValidElement, type ReactNode } from 'react';
import { Part, useRemembered } from './visit.tsx';
import { counted } from './words.ts';

interface PagedProps<Item> {
  items: readonly Item[];
  size: number;
  /** How many more the button shows, if not as many again. */
  step?: number;
  noun: string;
  children: (item: Item, index: number) => ReactNode;
}

/** The first items of a list, and a button for the next. */
export function Paged<Item>({ items, size, step = size, noun, children }: PagedProps<Item>): ReactNode {
  const [shown = size, setShown] = useRemembered<number>(noun);
  const left = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map((item, index) => {
        const child = children(item, index);
        const name = (isValidElement(child) && child.key) || String(index);
        return (
          <Part key={name} name={name}>
            {child}
          </Part>
        );
      })}
      {left > 0 && (
        <button type="button" className="more" onClick={() => setShown(shown + step)}>
          Show {left > step ? `${step} more of ${counted(left, noun)}` : counted(left, `more ${noun}`)}
        </button>
      )}
    </>
  );
}
