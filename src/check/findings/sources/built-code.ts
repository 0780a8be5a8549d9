import { join } from 'node:path/posix';
import type { Matcher } from '../../../config/name-matcher.ts';
import { isList, isObject, type Json, jsonEqual, listAt } from '../../../manifests/json.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { folderOf } from '../../../repository/nearest.ts';
import type { Revision } from '../../../repository/revision.ts';
import type { Bundle } from '../../../support/bundle.ts';
import { groupBy } from '../../../support/group-by.ts';

const WRITES_DEFINITION = /^[^#\n]*\b(Composition|CompositeResourceDefinition)("|\s*\{)/m;
const READS_REQUEST = /\boption\(\s*["']params["']/;
const LOCAL_IMPORT = /^import\s+\.?(\w+)(?!\S)/gm;
/** Such as `CLUSTER_KIND`, `__REGION__`, `${REGION}` or `@REGION@`. */
const PLACEHOLDER = /\$\{[A-Z][A-Z\d_]*\}|@[A-Z][A-Z\d_]*@|\b(?=\w*_)_*[A-Z][A-Z\d_]+\b/g;
const LONG_STRING = /""".*?"""|'''.*?'''/gs;

/**
 * Tells the changed files whose change a build has carried into the Compositions, where it is checked: code that is
 * inlined in a step, and KCL that writes Compositions. A file whose build was forgotten is not among them.
 */
export function builtCode(base: Revision, head: Revision): Matcher {
  let inlined: { readonly before: string[]; readonly after: string[] } | undefined;
  const isInlined = (file: string): boolean => {
    inlined ??= { before: codeIn(base), after: codeIn(head) };
    const { before, after } = inlined;
    const [was, is] = [linesOf(base.bundle.get(file)), linesOf(head.bundle.get(file))];
    const isFilledIn = (word: string): boolean => ![...before, ...after].some((code) => code.includes(word));
    const [hasOld, hasNew] = [finderOf(was, isFilledIn), finderOf(is, isFilledIn)];
    // Where lines were only added at either end, the new text has the old one in it.
    const isStale = (code: string): boolean => hasOld(code) && !(is.includes(was) && hasNew(code));
    return (head.bundle.has(file) ? after.some(hasNew) : before.some(hasOld)) && !after.some(isStale);
  };
  const sides = [base, head].map(({ bundle }) => ({ bundle, isBuildScript: buildScriptsIn(bundle) }));
  const isOnlyBuilding = (file: string): boolean =>
    sides.every(({ bundle, isBuildScript }) => !bundle.has(file) || isBuildScript(file));
  let isRebuilt: boolean | undefined;
  return (file) =>
    isInlined(file) || (isOnlyBuilding(file) && (isRebuilt ??= !jsonEqual(outputOf(base), outputOf(head))));
}

/** Tells whether some code has these lines, with anything in place of the placeholders that a build fills in. */
function finderOf(lines: string, isFilledIn: (placeholder: string) => boolean): (code: string) => boolean {
  const marked = lines.replaceAll(PLACEHOLDER, (word) => (isFilledIn(word) ? '\0' : word));
  if (!/[^\0\s]/.test(marked)) return () => false;
  if (marked === lines) return (code) => code.includes(lines);
  const wanted = marked
    .slice(1, -1)
    .split('\n')
    .map((line) => line.split('\0'));
  return (code) => {
    const found = code.split('\n');
    return found.some((_, start) => wanted.every((parts, index) => consistsOf(found[start + index] ?? '', parts)));
  };
}

/** Whether a line is these parts in order, with any text between them. */
function consistsOf(line: string, [first = '', ...rest]: readonly string[]): boolean {
  const last = rest.pop();
  if (last === undefined) return line === first;
  const end = rest.reduce((from, part) => {
    const at = line.indexOf(part, from);
    return at < 0 ? Infinity : at + part.length;
  }, first.length);
  return line.startsWith(first) && line.endsWith(last) && end <= line.length - last.length;
}

/** Tells KCL that writes a Composition or XRD, or that only such files beside it import. */
function buildScriptsIn(bundle: Bundle): Matcher {
  const codeOf = (path: string): string => bundle.get(path)?.replaceAll(LONG_STRING, '') ?? '';
  const writes = (code: string): boolean => WRITES_DEFINITION.test(code) && !READS_REQUEST.test(code);
  const importsOf = (file: string): { imported: string; isByBuild: boolean }[] => {
    const code = codeOf(file);
    const isByBuild = writes(code);
    return [...code.matchAll(LOCAL_IMPORT)].map(([, name]) => ({
      imported: join(folderOf(file), `${name}.k`),
      isByBuild,
    }));
  };
  let imports: Map<string, { isByBuild: boolean }[]> | undefined;
  return (file) => {
    if (!file.endsWith('.k') || READS_REQUEST.test(codeOf(file))) return false;
    if (writes(codeOf(file))) return true;
    imports ??= groupBy(
      [...bundle.keys()].filter((path) => path.endsWith('.k')).flatMap(importsOf),
      ({ imported }) => imported,
    );
    return imports.get(file)?.every(({ isByBuild }) => isByBuild) ?? false;
  };
}

const objectsOf = (manifests: readonly Manifest[]): Json[] => manifests.map(({ object }) => object);
const outputOf = ({ documents: { byRole } }: Revision): Json => objectsOf([...byRole.composition, ...byRole.xrd]);

function codeIn({ documents }: Revision): string[] {
  const steps = documents.byRole.composition.flatMap(({ object }) => listAt(object, 'spec', 'pipeline'));
  return [...new Set(steps.flatMap(stringsIn))].map(linesOf);
}

function stringsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  return isList(value) || isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Each line between two line breaks, so that only whole lines match. Builds add and drop blank ones. */
function linesOf(text = ''): string {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  return lines.length > 0 ? `\n${lines.join('\n')}\n` : '';
}
