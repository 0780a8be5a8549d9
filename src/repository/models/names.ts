/** The words that Go writes in capitals. KCL's generator names its schemas and files as Go would. */
const INITIALISMS = (
  'ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP IPv4 IPv6 JSON LHS OAI QPS RAM RHS RPC SLA SMTP SQL SSH ' +
  'TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS'
).split(' ');
const IN_CAPITALS = new Set(INITIALISMS.map((word) => word.toUpperCase()));
const INITIALISM = new RegExp(`(${INITIALISMS.toSorted((a, b) => b.length - a.length).join('|')})(?!\\p{Ll})`, 'u');
const WORD = /[\p{L}\p{N}][\p{Ll}\p{N}]*/gu;

export const API_VERSION = /^v[1-9]\d*((alpha|beta)[1-9]\d*)?$/;

function wordsOf(name: string): string[] {
  return name.split(INITIALISM).flatMap((part, index) => (index % 2 === 1 ? part : (part.match(WORD) ?? [])));
}

/** A word of one letter keeps its case, which is how `aws.m` becomes `Awsm`. */
export function schemaName(text: string): string {
  const name = wordsOf(text)
    .map((word) => {
      if (IN_CAPITALS.has(word.toUpperCase())) return word.toUpperCase();
      return word.length === 1 ? word : word.charAt(0).toUpperCase() + word.slice(1);
    })
    .join('');
  return /^\p{L}/u.test(name) ? name.charAt(0).toUpperCase() + name.slice(1) : `Nr${name}`;
}

/** The folders of an API group's models, from the top: `io`, `upbound`, `awsm`, `ec2` for `ec2.aws.m.upbound.io`. */
export function foldersOf(group: string): string[] {
  return wordsOf(schemaName(group))
    .map((word) => word.toLowerCase())
    .reverse();
}

/** What an import names within the models. */
export interface ModelPath {
  /** As `foldersOf` gives them. The first releases of `up` had one folder for a version of all groups. */
  readonly folders: readonly string[] | undefined;
  readonly version: string;
  /** In lower case, if the import is of one kind's file. */
  readonly kind: string | undefined;
}

/** Nothing for a path that no model of a CRD has. */
export function readModelPath(location: string): ModelPath | undefined {
  const segments = location.split('/');
  const at = segments.findLastIndex((segment) => API_VERSION.test(segment));
  const [version, file, ...rest] = segments.slice(at);
  if (at < 0 || version === undefined || rest.length > 0) return undefined;
  if (at > 0) return { folders: segments.slice(0, at), version, kind: file };
  if (file === undefined) return { folders: undefined, version, kind: undefined };
  const [group = '', kind] = file.split(`_${version}_`);
  return kind === undefined
    ? undefined
    : { folders: group.split('_').reverse(), version, kind: kind.replaceAll('_', '') };
}
