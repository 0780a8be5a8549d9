import { isPlaceholder, isPlainWord } from '../values.ts';
import type { Span } from './span.ts';

/*
 * Finds the secrets that can be told by their own form. Each pattern starts with fixed text and is bounded, or else takes
 * all that it passes over, so the time is linear in the text.
 */

/** Tokens whose issuers give them a prefix: GitHub, GitLab, Slack, Vault, Stripe, Google, npm, Docker, age and others. */
const ISSUED_TOKEN =
  /(?<![A-Za-z\d])(?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|sa|c)[-_]|xox[abeprs]-|xapp-|hv[sb]\.|[rs]k_(?:live|test)_|whsec_|sk-(?:ant|proj)-|AIza|GOCSPX-|ya29\.|npm_|dckr_pat_|do[opr]_v1_|AGE-SECRET-KEY-|SG\.)(?<secret>[\w.-]{20,})/dg;
const WEB_TOKEN = /(?<![\w-])(?<secret>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/dg;
/** One that is never closed runs as far as the characters of a key do. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*(?<secret>[A-Za-z\d+/](?:[\w\s+/=:,\\]|-(?!----))*)/dg;
const AUTHORIZATION = /\b(?:Bearer|Basic) (?<secret>(?![A-Z]?[a-z]{0,19}\.?(?![\w.~+/=-]))[\w.~+/=-]{12,})/dg;
/** Whoever has such an address can use it. */
const SIGNED_ADDRESS =
  /(?:hooks\.slack\.com\/(?:services|workflows)\/|discord(?:app)?\.com\/api\/webhooks\/|[?&](?:sig|X-Amz-Signature|X-Goog-Signature)=)(?<secret>[\w/%+=-]{16,})/dg;
/** Go's MySQL driver has no scheme in front. */
const DRIVER_ADDRESS = /@(?:tcp|unix)\((?<=(?<![\w.-])[\w.-]{1,64}:(?<secret>[^\s"'`]{1,256})@\w+\()/dg;
/** Commands that take a password under a flag of one letter. One that starts with `$` or `{{` is filled in later. */
const ARGUMENT = String.raw`(?![$%]|\{\{)(?<secret>(?<=["'])[^"'\n\\]{1,256}|[^\s"'\x60\\]{1,256})`;
const IN_COMMAND = String.raw`(?:[^\n|;\\]|\\[^]){0,300}?`;
const COMMAND_LOGINS = [
  String.raw`\bcurl (?:${IN_COMMAND} )?(?:-u ?|--user[ =])["']?[^\s"':]{1,64}:`,
  String.raw`\b(?:mysql|mariadb)[a-z-]{0,8} (?:${IN_COMMAND} )?-p["']?`,
  String.raw`\b(?:sshpass|(?:docker|podman|registry) login(?: ${IN_COMMAND})?) -p ["']?`,
  String.raw`\bredis-cli (?:${IN_COMMAND} )?-a ["']?`,
].map((command) => new RegExp(command + ARGUMENT, 'dg'));
const FORMS = [ISSUED_TOKEN, WEB_TOKEN, PRIVATE_KEY, AUTHORIZATION, SIGNED_ADDRESS, DRIVER_ADDRESS, ...COMMAND_LOGINS];

/** People leave `@`, `/`, `#` and `?` in a password as they are. A port followed by a path is not one. */
const USER_PART =
  /:\/\/(?<user>[^\s"'`/:?#]{0,256}?)(?::(?!\d{1,5}[/?#,])(?<password>(?:(?!:\/\/)[^\s"'`]){0,256}))?@(?=[\w[{$%/][^\s"'`/?#@]{0,256}(?:[\s"'`/?#]|$))/dg;
const USUAL_USER = /^(?:[a-z]{1,12}(?:[-_][a-z]{1,12})?\d?|x-access-token|x-token-auth|gitlab-ci-token)$/;
/** Here the part before `@` is a container, an image or a login that a key goes with. */
const WITHOUT_CREDENTIALS = /(?:abfss?|wasbs?|docker|oci|ssh)$/;

const ANY_FORM = new RegExp(`@|${FORMS.map(({ source }) => source.replace('?<secret>', '?:')).join('|')}`);

export const mayHaveForm = (text: string): boolean => ANY_FORM.test(text);

export function formSpans(text: string): Span[] {
  if (!mayHaveForm(text)) return [];
  const spans = FORMS.flatMap((form) =>
    [...text.matchAll(form)].flatMap((match) => {
      const span = spanOf(match, 'secret');
      if (span === undefined || isPlaceholder(match.groups?.secret ?? '')) return [];
      // A token's prefix tells the reader what it is, but is part of what other texts copy.
      return { start: form === ISSUED_TOKEN ? match.index : span.start, end: withoutTrailingSpace(text, span.end) };
    }),
  );
  return text.includes('@')
    ? [...spans, ...[...text.matchAll(USER_PART)].flatMap((match) => inUserPart(text, match))]
    : spans;
}

/** The password, and the user too unless that reads like a name, since it is where a token goes. */
function inUserPart(text: string, match: RegExpExecArray): Span[] {
  const { user = '', password = '' } = match.groups ?? {};
  const isName =
    USUAL_USER.test(user) ||
    isPlainWord(user) ||
    WITHOUT_CREDENTIALS.test(text.slice(Math.max(0, match.index - 6), match.index));
  const isValue = (part: string): boolean => part !== '' && !isPlaceholder(part) && !/\{\{|\}\}|\$\{|%s/.test(part);
  return [
    ...(!isName && isValue(user) ? [spanOf(match, 'user')] : []),
    ...(isValue(password) ? [spanOf(match, 'password')] : []),
  ].filter((span) => span !== undefined);
}

function spanOf(match: RegExpExecArray, group: string): Span | undefined {
  const [start, end] = match.indices?.groups?.[group] ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

function withoutTrailingSpace(text: string, end: number): number {
  let trimmed = end;
  while (/\s/.test(text.charAt(trimmed - 1))) trimmed--;
  return trimmed;
}
