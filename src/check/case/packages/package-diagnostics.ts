import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { parsePackage } from '../../../engine/packages.ts';
import { locate } from '../../../manifests/manifest.ts';
import { isInPackage, packageOfFile } from '../../../repository/packages/package-contents.ts';
import type { XrInputs } from '../../../repository/xr-inputs.ts';
import type { CheckDiagnostic } from '../../report.ts';

/**
 * A package's files are not the repository's to mend, so what is found in them is placed where the package is named.
 * Its warnings are kept only if the change brings them to an XR that exists.
 */
export function placedAtDependencies(
  diagnostics: readonly CheckDiagnostic[],
  { revision, anchors, choice }: XrInputs,
  { hasBase, causes }: { readonly hasBase: boolean; readonly causes: readonly Diagnostic[] },
): CheckDiagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    const { file = '', line: _line, column: _column, ...rest } = diagnostic;
    if (!isInPackage(file)) return diagnostic;
    const isCause = rest.severity === 'error' || causes.some(({ code }) => code === rest.code);
    if (!isCause && (rest.preexisting || !hasBase)) return [];
    const name = packageOfFile(file);
    const found = [...revision.packages.resolution(anchors).values()].find(
      ({ source }) => parsePackage(source).name === name,
    );
    const location = found ? locate(found.declaration.manifest, found.declaration.path) : locate(choice.xr);
    return { ...rest, message: `In the package ${name}: ${rest.message}`, ...location };
  });
}
