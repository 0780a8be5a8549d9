import { BoundedCache } from '../support/bounded-cache.ts';
import { remembered } from '../support/remembered.ts';

/** What a name says of its value. One that is `possible`, such as `tlsSecret`, as often names a secret as holds one. */
export type Secrecy = 'certain' | 'possible' | 'none';

const LONGEST_NAME = 200;

/** These patterns are for a name's words, in lower case and with a space between them. */
const oneOf = (words: string): string => `(?:${words.replaceAll(' ', '|')})`;
/** As in `passwordBase64`: they say how the value is written, and not that it is something else. */
const ENCODINGS = 'value string text plaintext plain base64 b64 encoded pem data json hash wo raw';
const SUFFIXES = new RegExp(`(?: ${oneOf(ENCODINGS)}| ?\\d+)+$`);
const CERTAIN = new RegExp(
  [
    `${oneOf('passwords? passwd passphrase passcode apikey authorization requirepass')}$`,
    `\\b${oneOf('pass pwd psk')}$`,
    'token$',
    `${oneOf('client api app jwt webhook shared session cookie signing hmac oauth consumer')} ?secret$`,
    `${oneOf('api private access license shared signing routing')} ?key$`,
    '\\bsecret key base$',
  ].join('|'),
);
const KEY_KINDS = 'secret encryption master account client auth app admin primary secondary integration tls';
const POSSIBLE = new RegExp(`(?:secret|credentials?|\\b(?:creds|auth|pw)|${oneOf(KEY_KINDS)} ?key)$`);
/** Switches, limits, references, and the tokens that only tell requests apart. */
const HARMLESS = new RegExp(
  [
    `^${oneOf('existing use enable enabled allow require generate auto automount manage has is skip from max min')} `,
    `\\b${oneOf('creation idempotency next page continuation')} token$`,
    `\\b${oneOf('proxy ssl first second')} pass$`,
    '\\bconnection secret key$',
  ].join('|'),
);
const PUBLIC = new RegExp(
  `(?:${oneOf(
    'user username login host hostname server endpoint address port url uri name namespace database db dbname schema ' +
      'engine type kind version region zone location project bucket environment env mode provider protocol scheme ' +
      'driver domain email context cluster id arn issuer audience scopes? path',
  )}|^output)$`,
);

/** The last word of every name that is not `none`, but for digits. It finds such names in text. */
export const NAME_ENDING: string = oneOf(
  `passwords? passwd passphrase passcode pass pwd pw psk token secret key credentials? creds auth authorization base ${ENCODINGS}`,
);

const secrecies = new BoundedCache<Secrecy>(20_000);

/** It goes by the last words, so `secretName`, `tokenTTL` and `passwordLength` hold no secret. */
export function secrecyOf(name: string): Secrecy {
  return name.length > LONGEST_NAME ? 'none' : remembered(secrecies, name, judge);
}

function judge(name: string): Secrecy {
  const words = wordsOf(name).replace(SUFFIXES, '');
  if (HARMLESS.test(words)) return 'none';
  if (CERTAIN.test(words)) return 'certain';
  if (!POSSIBLE.test(words)) return 'none';
  // A variable such as SECRET_KEY is given to a program, and refers to nothing.
  return /^[A-Z\d_]*SECRET_KEY$/.test(name) ? 'certain' : 'possible';
}

/** What a Secret often holds beside its secrets, such as a host or a user. */
export function isPublicName(name: string): boolean {
  return name.length <= LONGEST_NAME && PUBLIC.test(wordsOf(name)) && secrecyOf(name) === 'none';
}

function wordsOf(name: string): string {
  return (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).join(' ').toLowerCase();
}
