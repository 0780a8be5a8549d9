import type { Bundle } from '../support/bundle.ts';

const KUBERNETES_FIELD = /\b(apiVersion|kind)["']?[ \t]*:/;
const COMPOSITION = /\bkind["']?[ \t]*:\s*["']?Composition\b/;

/** Such as a tsconfig.json with comments. Zero bytes may be a manifest in UTF-16. */
export function isForOtherProgram(file: string, bundle: Bundle): boolean {
  const text = bundle.get(file) ?? '';
  return !KUBERNETES_FIELD.test(text) && !text.includes('\0');
}

/** Templates are told from manifests by their Composition's `dirPath`. When that is broken, only their text tells. */
export function looksLikeTemplate(file: string, bundle: Bundle): boolean {
  const text = bundle.get(file) ?? '';
  return text.includes('{{') && !COMPOSITION.test(text);
}
