// What is rendered is stored, so a dropped folder gives up only what a render can need, and never a key.

const SOURCE = /(\.(ya?ml|json|gotmpl|tmpl|tpl|k)|(^|\/)kcl\.mod(\.lock)?)$/i;
const CREDENTIALS =
  /\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate|kubeconfig)$|^(id_[a-z\d]+|credentials|kubeconfig)$/i;
/** The path in a step's input, in crosscheck.yaml, or in a call of KCL's file module. */
const REFERENCE = /(?:\b(?:dirPath|path|file|source)["']?:[ \t]*["']?|\bfile\.(?:read|glob)\(\s*["'])([^\s"',}]+)/g;

/** A manifest or a function's code, by its name alone. */
export const isSource = (path: string): boolean => SOURCE.test(path);

export function isPrivate(name: string, isFolder: boolean): boolean {
  return name.startsWith('.') || (isFolder ? name === 'node_modules' : CREDENTIALS.test(name));
}

/** Matches the files that some texts name, or whose folder they name. Only a path's end can be relied on to be local. */
export function namedBy(texts: readonly string[]): (path: string) => boolean {
  const references = texts.flatMap((text) => [...text.matchAll(REFERENCE)].map(([, path = '']) => path));
  const names = new Set(references.map((path) => path.split('/').findLast((name) => /^[^*$]+$/.test(name))));
  return (path) => path.split('/').some((name) => names.has(name));
}
