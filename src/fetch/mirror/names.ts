import { InputError } from '../../support/errors.ts';

const MAX_REF_LENGTH = 1000;
/** The rules of `git check-ref-format`. */
const FORBIDDEN_IN_REF = /[\0- \x7f~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(?:\/|$)|[/.]$/;

/** A whole SHA-1 or SHA-256 id, in lower case. */
export function isCommitId(text: string): boolean {
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text);
}

/** A name that git can only take for a ref: never for an option, a pattern or a refspec. */
export function isFullRef(text: string): boolean {
  return (
    text.startsWith('refs/') && text.length <= MAX_REF_LENGTH && text.isWellFormed() && !FORBIDDEN_IN_REF.test(text)
  );
}

export function isBranchName(text: string): boolean {
  return !text.startsWith('-') && isFullRef(`refs/heads/${text}`);
}

export function checkedCloneUrl(cloneUrl: string): URL {
  const url = URL.parse(cloneUrl);
  if (url && ['https:', 'http:', 'file:'].includes(url.protocol) && !url.password && !url.username) return url;
  const rule = 'must be an https, http or file:// address with no credentials. The token is sent for you.';
  throw new InputError('invalid-repository', `The repository's cloneUrl ${rule}`);
}
