import { invalidRepository } from './errors.ts';

/** Where the token for a forge comes from. */
export interface Credentials {
  /** Throws `ForgeError`. */
  token(): Promise<string>;
  /** Drops a token that the forge has refused. Only credentials that can get another have it. */
  forget?(): void;
}

export function fixedToken(given: string): Credentials {
  const token = given.trim();
  if (!/^[!-~]+$/.test(token)) throw invalidRepository('token must be printable ASCII with no spaces.');
  return { token: () => Promise.resolve(token) };
}
