import type { ListedDocument } from '../check/listing.ts';
import { oneLine } from './check-lines.ts';
import type { Paint } from './terminal.ts';

const ROLE_WIDTH = 'runtime-config'.length;

export function listingText(documents: readonly ListedDocument[], paint: Paint): string {
  return documents
    .map(({ file, line, name, role, why }) => {
      const what = oneLine([line === undefined ? file : `${file}:${line}`, name].filter(Boolean).join('  '));
      return `${paint('bold', role.padEnd(ROLE_WIDTH))}  ${what}  ${paint('dim', oneLine(`(${why})`))}\n`;
    })
    .join('');
}
