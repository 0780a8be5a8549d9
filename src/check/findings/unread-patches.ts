import { canonicalJson, stringAt } from '../../manifests/json.ts';
import { kustomizePatchesOf } from '../../repository/documents/kustomize-patches.ts';
import type { Revision } from '../../repository/revision.ts';
import { digestOf } from '../digests.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

const KIND_FIELD = /^\s*"?kind"?:\s*["']?(\w+)/gm;

/** Cases run without Kustomize, so none shows what a patch to the spec of a Composition, XRD or XR does. */
export function unreadPatches({ head, base, masker }: Plan): BundleConcern[] {
  if (base === undefined) return [];
  const [before, after] = [patchesIn(base), patchesIn(head)];
  const changed = [...after, ...before].filter(([patch]) => !before.has(patch) || !after.has(patch));
  return [...new Set(changed.map(([, file]) => file))].map((file) => ({
    reason: 'unread',
    summary: `No case reads the Kustomize patch in ${masker.name(file)}, so the effect of its change is unknown.`,
    digest: digestOf(...changed.filter(([, other]) => other === file).map(([patch]) => masker.text(patch))),
  }));
}

/** The file of each patch that matters, by the patch's target and text. */
function patchesIn({ documents: { byRole }, xrKinds, bundle }: Revision): Map<string, string> {
  const kinds = new Set(['Composition', 'CompositeResourceDefinition', ...xrKinds.map((kind) => kind.split('.')[0])]);
  const patches = [...byRole.required, ...byRole.ignored].flatMap((kustomization) =>
    kustomizePatchesOf(kustomization).flatMap(({ file, inline, target }): [string, string][] => {
      const text = file === undefined ? inline : (bundle.get(file) ?? '');
      const patched = [stringAt(target, 'kind'), ...[...text.matchAll(KIND_FIELD)].map(([, kind]) => kind)];
      const matters = patched.some((kind) => kinds.has(kind)) && /\bspec\b|\$patch/.test(text);
      return matters ? [[`${canonicalJson(target ?? null)}\n${text}`, file ?? kustomization.file]] : [];
    }),
  );
  return new Map(patches);
}
