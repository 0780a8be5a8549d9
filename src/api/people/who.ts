import type { Person } from '../../store/people/sessions.ts';

export const WHO_FORMS = 'an e-mail address, "group:NAME" or "subject:ID"';

/** The one spelling of whom a role is for, such as `email:ada@example.org`. Undefined if the text names nobody. */
export function parseWho(text: string): string | undefined {
  const [, kind = 'email', name = ''] = /^(?:(email|group|subject):\s*)?(\P{Cc}+)$/iu.exec(text.trim()) ?? [];
  if (kind.toLowerCase() !== 'email') return `${kind.toLowerCase()}:${name.toWellFormed()}`;
  return /^[^\s@:<>,]+@[^\s@<>,]+$/.test(name) ? emailAsWho(name) : undefined;
}

/** Every way in which a role can name a person. */
export function whoIs({ subject, email, groups }: Person): string[] {
  return [`subject:${subject}`, ...(email ? [emailAsWho(email)] : []), ...groups.map((group) => `group:${group}`)];
}

/** Only ASCII is folded, or an address with the Kelvin sign would stand for one with a "k". */
function emailAsWho(address: string): string {
  return `email:${address.toWellFormed().replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase())}`;
}
