import type { Person } from '../../store/people/sessions.ts';
import type { SignInSettings } from './settings.ts';

type Claims = Readonly<Record<string, unknown>>;

const LONGEST_NAME = 100;

/** The ID token comes first, and the user info adds what that lacks. */
export function personOf(
  { issuer, groupsClaim }: Pick<SignInSettings, 'issuer' | 'groupsClaim'>,
  idToken: Claims & { readonly sub: string },
  userInfo: Claims,
): Person {
  const claims = { ...userInfo, ...idToken };
  if (!isLine(idToken.sub)) throw new Error("The ID token's subject is not one line of text.");
  return {
    issuer,
    subject: idToken.sub,
    name: [claims.name, claims.preferred_username].map(plainName).find(Boolean),
    // An address and the word that it is verified must come together.
    email: verifiedEmail(idToken) ?? verifiedEmail(userInfo),
    groups: [claims[groupsClaim]].flat().filter(isLine),
  };
}

/** How the history names a person. People may choose their own names, so what the provider vouches for follows. */
export function recordedName({ name, email, subject }: Person): string {
  if (email !== undefined) return name ? `${name} <${email}>` : email;
  return `${name ?? 'Someone'} (subject:${subject})`;
}

function verifiedEmail({ email, email_verified: isVerified }: Claims): string | undefined {
  // Some providers send the flag as text.
  return isLine(email) && (isVerified === true || isVerified === 'true') ? email : undefined;
}

/** Without what could hide, or pass for, the part after it in `recordedName`. */
function plainName(claim: unknown): string | undefined {
  if (typeof claim !== 'string') return undefined;
  const words = claim.slice(0, LONGEST_NAME).toWellFormed();
  return words.replaceAll(/[\s\p{Cc}\p{Bidi_Control}<>()@]+/gu, ' ').trim();
}

function isLine(claim: unknown): claim is string {
  return typeof claim === 'string' && /^\P{Cc}+$/u.test(claim) && claim.isWellFormed();
}
