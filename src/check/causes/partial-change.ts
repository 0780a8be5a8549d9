import { CONFIG_FILE } from '../../config/config.ts';
import { isManifestFile, takeInventory } from '../../engine/roles.ts';
import { Recall } from '../../engine/settle/recall.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import { readManifests } from '../../manifests/manifest.ts';
import { Revision } from '../../repository/revision.ts';
import { InputError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';
import { Side } from '../case/run/side.ts';
import { caseIn } from '../cases.ts';
import type { Plan } from '../plan.ts';
import { editedFile, type Hunk } from './hunks.ts';

/** The head of a case, had the change lacked some of its hunks. Nothing if a file would then not parse, or lack the XR. */
export function withoutHunks({ context, inputs, case: found }: Side, undone: readonly Hunk[]): Side | undefined {
  const texts = new Map(
    [...groupBy(undone, ({ file }) => file)].map(([file, hunks]) => [file, textWithout(context.plan, file, hunks)]),
  );
  const revision = withTexts(inputs.revision, texts, context.plan.base);
  const role = (['xr', 'required'] as const).find((name) => inputs.revision.documents.byRole[name].includes(found.xr));
  const xr =
    role && texts.has(found.xr.file)
      ? revision?.documents.byRole[role].find(
          ({ file, object }) => file === found.xr.file && identityOf(object) === identityOf(found.xr.object),
        )
      : found.xr;
  return revision && xr && new Side({ ...context, recall: new Recall() }, revision, caseIn(revision, { ...found, xr }));
}

function textWithout(plan: Plan, file: string, undone: readonly Hunk[]): string | undefined {
  const { base, head = [] } = editedFile(plan, file);
  return (
    base &&
    undone
      .toSorted((left, right) => right.head.start - left.head.start || right.base.start - left.base.start)
      .reduce(
        (lines, hunk) => [
          ...lines.slice(0, hunk.head.start),
          ...base.slice(hunk.base.start, hunk.base.end),
          ...lines.slice(hunk.head.end),
        ],
        head,
      )
      .join('\n')
  );
}

/** A file with no text is removed. The others keep their documents, and all that has been compiled from them. */
function withTexts(
  { bundle, documents, repository, packages, xrKinds }: Revision,
  texts: ReadonlyMap<string, string | undefined>,
  base: Revision | undefined,
): Revision | undefined {
  const files = new Map(bundle);
  const manifests = Object.values(documents.byRole).flatMap((ofRole) => ofRole.filter(({ file }) => !texts.has(file)));
  for (const [file, text] of texts) {
    if (text === undefined) files.delete(file);
    else files.set(file, text);
    try {
      if (text !== undefined && isManifestFile(file) && file !== CONFIG_FILE && !documents.skipped.has(file))
        for (const manifest of readManifests(file, text)) manifests.push(manifest);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
  const revision = new Revision({ ...repository, files }, { ...documents, ...takeInventory(manifests, xrKinds) }, base);
  revision.packages.compareLike(packages);
  return revision;
}
