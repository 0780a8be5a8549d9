/** How people sign in with OpenID Connect. */
export interface SignInSettings {
  readonly issuer: string;
  readonly clientId: string;
  /** A public client has none. */
  readonly clientSecret?: string;
  /** Without it, the usual ones, and `groups` if the provider offers that. */
  readonly scopes?: readonly string[];
  readonly groupsClaim: string;
  /** The admins of the service, as `parseWho` spells them. */
  readonly admins: readonly string[];
  readonly sessionHours: number;
  /** Where people reach the service, with no slash at the end. */
  readonly publicUrl: string;
}
