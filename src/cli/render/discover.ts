import { wantedBy } from '../../config/globs.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { findingOf } from '../../diagnostics/identity.ts';
import { readFolder } from '../../fetch/folder.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { RenderReport } from '../../render/render.ts';
import { classify, parseFiles } from '../../repository/documents/documents.ts';
import { oneForEachIdentity } from '../../repository/nearest.ts';
import { isProject } from '../../repository/packages/dependencies.ts';
import { Revision } from '../../repository/revision.ts';
import { InputError } from '../../support/errors.ts';
import type { RenderArguments } from './flags.ts';
import type { InputFiles } from './input-files.ts';
import type { LocalRepository } from './repository.ts';
import type { Discovered } from './request.ts';

/** What a check would give the XR from its repository. Files are named as seen from the working directory. */
export async function discover(
  args: RenderArguments,
  files: InputFiles,
  repository: LocalRepository,
): Promise<Discovered> {
  const { config, downloads, root, pathOf, nameOf } = repository;
  const bundle = await readFolder(root);
  const documents = classify(bundle, config, parseFiles(bundle, wantedBy([config])), { dropsSamples: true });
  const { byRole } = documents;
  const anchors = [args.xr, args.composition].map(pathOf);
  const shown = (manifest: Manifest): Manifest => ({ ...manifest, file: nameOf(manifest.file) });
  const nearest = (manifests: readonly Manifest[]): Manifest[] => oneForEachIdentity(manifests, anchors).map(shown);
  const xr = files.first(args.xr, 'the composite resource');
  const revision = new Revision({ files: bundle, config, downloads }, documents);
  const xrd = revision.xrdOf(groupKindOf(xr.object), anchors);
  const others = byRole.xr.filter(({ file }) => file !== anchors[0]);
  return {
    xrd: xrd && shown(xrd),
    functions: nearest([...byRole.function, ...byRole['runtime-config'], ...byRole.crd]),
    required: nearest([...byRole.required.filter(({ object }) => !isProject(object)), ...others, ...byRole.crd]),
    schemas: byRole.openapi.map(shown),
  };
}

/** Has each diagnostic that would go away with the repository's XRD say so. */
export async function withXrdAdvice(
  report: RenderReport,
  find: () => Promise<Discovered>,
  renderWith: (xrd: Manifest) => Promise<RenderReport>,
): Promise<RenderReport> {
  try {
    const { xrd } = await find();
    if (xrd === undefined) return report;
    const { failure, diagnostics } = await renderWith(xrd);
    if (failure) return report;
    const remaining = new Set(diagnostics.map(findingOf));
    const advice = `This goes away with the XRD in ${xrd.file}. Add --discover, or name it with --xrd.`;
    const advised = (found: Diagnostic): Diagnostic =>
      remaining.has(findingOf(found)) ? found : { ...found, fix: advice };
    return { ...report, diagnostics: report.diagnostics.map(advised) };
  } catch (error) {
    // A repository that cannot be read is no reason to fail a render that did not ask for it.
    if (error instanceof InputError) return report;
    throw error;
  }
}
