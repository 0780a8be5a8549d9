import { keyOf } from '../engine/crossplane.ts';
import type { Role } from '../engine/roles.ts';
import { compareBytewise } from '../manifests/json.ts';
import { displayName, kindOf, nameOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { isPlaceholder } from '../snapshots/open.ts';
import { groupBy } from '../support/group-by.ts';
import { listed } from '../support/text.ts';
import { chosenComposition } from './cases.ts';
import type { Plan } from './plan.ts';

/** What a check makes of one document of the head, or of a whole file that it skips. */
export interface ListedDocument {
  readonly file: string;
  readonly line?: number;
  readonly name?: string;
  readonly role: Role | 'skipped';
  readonly why: string;
}

export function listDocuments({ head, pairs, masker }: Plan): ListedDocument[] {
  const uses = groupBy(
    pairs.flatMap(({ id, head: found }) =>
      found
        ? [found.xr, chosenComposition(found), ...(found.scenario?.manifests ?? [])].map((manifest) => ({
            id,
            manifest,
            found,
          }))
        : [],
    ),
    ({ manifest }) => manifest,
  );
  const why = (role: Role, manifest: Manifest): string => {
    const own = uses.get(manifest) ?? [];
    const ids = listed(own.map(({ id }) => id));
    switch (role) {
      case 'xr':
        return own
          .map(({ id, found }) => {
            const composition = chosenComposition(found);
            return `case ${id}, ${composition ? `through "${nameOf(composition.object)}" in ${composition.file}` : 'which no Composition fits'}`;
          })
          .join('; ');
      case 'composition':
        return ids ? `chosen for ${ids}` : 'chosen for no case, though a nested XR may use it';
      case 'observed':
        if (isPlaceholder(manifest)) return `live resources of ${ids || 'no XR'}, which are loaded when it runs`;
        return `it has the key "${keyOf(manifest.object)}", and belongs to ${ids || 'no XR'}`;
      case 'required':
        if (ids) return `case ${ids} if a Configuration composes it, and there for functions to ask for`;
        return `no Composition or XRD is for ${kindOf(manifest.object)}, so it is there for functions to ask for`;
      case 'ignored':
        return 'it has no apiVersion or no kind';
      default:
        return 'by its kind; of several with one name, each case takes the nearest';
    }
  };
  const { byRole, skipped, samples, unreadable } = head.documents;
  const documents: ListedDocument[] = [
    ...(Object.entries(byRole) as [Role, Manifest[]][]).flatMap(([role, manifests]) =>
      manifests
        .filter((manifest) => !isPlaceholder(manifest) || manifest.part)
        .map((manifest) => ({
          file: manifest.file,
          line: locate(manifest).line,
          ...(kindOf(manifest.object) !== '' && !isPlaceholder(manifest) && { name: displayName(manifest.object) }),
          role,
          why: why(role, manifest),
        })),
    ),
    ...[...skipped].map(([file, reason]) => ({ file, role: 'skipped' as const, why: `it is ${reason}` })),
    ...[...samples].map(([manifest, reason]) => ({
      file: manifest.file,
      line: locate(manifest).line,
      name: displayName(manifest.object),
      role: 'skipped' as const,
      why: `it is ${reason}`,
    })),
    ...[...unreadable].map(([file, { message }]) => ({
      file,
      role: 'skipped' as const,
      why: `it cannot be read: ${masker.text(message)}`,
    })),
  ];
  return documents.sort(
    (left, right) => compareBytewise(left.file, right.file) || (left.line ?? 0) - (right.line ?? 0),
  );
}
