import { compareBytewise } from '../manifests/json.ts';
import { groupBy } from '../support/group-by.ts';
import { type Entry, kindAndNameOf } from './export/entries.ts';
import { type Place, pagePath, partPath } from './layout.ts';
import { limitExport } from './limits.ts';

export interface PackedPage {
  readonly path: string;
  /** The page, and the parts that it has placeholders for. */
  readonly files: readonly (readonly [path: string, text: string])[];
  readonly places: readonly Place[];
  readonly objects: number;
}

/** `entries` are all those of the page. `owners` has the kind and name of everything that owns a composed resource. */
export function packPage(page: number, entries: readonly Entry[], owners: ReadonlySet<string>): PackedPage {
  const inOrder = entries.toSorted((left, right) => left.file - right.file || left.line - right.line);
  // Exports of several kinds may overlap, as `composite` and `crossplane` do.
  const distinct = [...new Map(inOrder.map((entry) => [entry.identity + (entry.uid || entry.json), entry])).values()];
  const shared = distinct.filter(({ ownership }) => ownership === undefined);
  const byOwnership = groupBy(
    distinct.filter(({ ownership }) => ownership !== undefined),
    ({ ownership = '' }) => ownership,
  );
  const parts = [...byOwnership].flatMap(([ownership, ofAllFiles]) =>
    [...groupBy(ofAllFiles, ({ file }) => file)].map(([file, listed]) => {
      const members = listed.toSorted((left, right) => compareBytewise(left.identity, right.identity));
      const path = partPath(`${file} ${ownership}`);
      const text = `[${members.map(rowOf).join(',')}]`;
      limitExport('the resources of one XR', text.length);
      const nested = members.map(typeAndNameOf).filter(([kind, name]) => owners.has(kindAndNameOf(kind, name)));
      const row = `{"object":${ownership},"part":"${path}","owners":${JSON.stringify(nested)}}`;
      return { path, text, row, place: [file, listed[0]?.line ?? 1] as const };
    }),
  );
  const rows = [...shared.map((entry) => ({ row: rowOf(entry), place: [entry.file, entry.line] as const })), ...parts];
  rows.sort((left, right) => compareBytewise(left.row, right.row));
  const path = pagePath(page);
  return {
    path,
    files: [
      [path, `[${rows.map(({ row }) => row).join(',')}]`],
      ...parts.map((part) => [part.path, part.text] as const),
    ],
    places: rows.map(({ place }) => place),
    objects: distinct.length,
  };
}

function rowOf({ json, standIns }: Entry): string {
  return standIns ? `{"object":${json},"standIns":${JSON.stringify(standIns)}}` : `{"object":${json}}`;
}

function typeAndNameOf({ identity }: Entry): [kind: string, name: string] {
  const [groupKind = '', , ...name] = identity.split('/');
  return [groupKind.split('.')[0] ?? '', name.join('/')];
}
