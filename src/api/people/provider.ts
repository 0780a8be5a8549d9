import type { FastifyBaseLogger } from 'fastify';
import * as oidc from 'openid-client';
import { httpFetch } from '../../fetch/http.ts';
import type { Person } from '../../store/people/sessions.ts';
import { messageOf } from '../../support/errors.ts';
import { personOf } from './claims.ts';
import type { SignInSettings } from './settings.ts';

/** Ties the provider's answer to the browser that asked. */
export interface Challenge {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export const CALLBACK_PATH = '/auth/callback';

const TIMEOUT_SECONDS = 10;
const DISCOVERY_KEPT_MS = 3600_000;

/** The OpenID provider. It is first asked when someone signs in, so tokens and sessions work while it is down. */
export class Provider {
  readonly #settings: SignInSettings;
  readonly #callback: string;
  #known: { readonly configuration: oidc.Configuration; readonly until: number } | undefined;

  constructor(settings: SignInSettings) {
    this.#settings = settings;
    this.#callback = settings.publicUrl + CALLBACK_PATH;
  }

  /** Where to send the browser, and what to keep until it is back. */
  async begin(): Promise<{ address: URL; challenge: Challenge }> {
    const configuration = await this.#discover();
    const challenge = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
    // Some providers refuse a scope that they do not know.
    const offersGroups = configuration.serverMetadata().scopes_supported?.includes('groups');
    const scopes = this.#settings.scopes ?? ['profile', 'email', ...(offersGroups ? ['groups'] : [])];
    const address = oidc.buildAuthorizationUrl(configuration, {
      redirect_uri: this.#callback,
      scope: [...new Set(['openid', ...scopes])].join(' '),
      state: challenge.state,
      nonce: challenge.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
      code_challenge_method: 'S256',
    });
    return { address, challenge };
  }

  /** `query` is that of the callback, with its question mark. */
  async finish(query: string, { state, nonce, verifier }: Challenge, log: FastifyBaseLogger): Promise<Person> {
    const configuration = await this.#discover();
    const tokens = await oidc.authorizationCodeGrant(configuration, new URL(this.#callback + query), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims();
    if (claims === undefined) throw new Error('The provider sent no ID token.');
    const isWhole = [this.#settings.groupsClaim, 'email', 'email_verified'].every((name) => name in claims);
    if (isWhole || !configuration.serverMetadata().userinfo_endpoint) return personOf(this.#settings, claims, {});
    // Going on without it can only give the person fewer roles.
    const more = await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub).catch((error: unknown) => {
      log.warn({ reason: reasonOf(error) }, 'The provider gave no user info');
      return {};
    });
    return personOf(this.#settings, claims, more);
  }

  async #discover(): Promise<oidc.Configuration> {
    if (this.#known && this.#known.until > Date.now()) return this.#known.configuration;
    const { issuer, clientId, clientSecret } = this.#settings;
    const configuration = await oidc.discovery(
      new URL(issuer),
      clientId,
      undefined,
      clientAuthentication(clientSecret),
      {
        timeout: TIMEOUT_SECONDS,
        [oidc.customFetch]: (url, request) => httpFetch(new URL(url), request),
        // The settings allow plain HTTP only on loopback. The first of these verifies the ID token's signature.
        execute: [oidc.enableNonRepudiationChecks, ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [])],
      },
    );
    this.#known = { configuration, until: Date.now() + DISCOVERY_KEPT_MS };
    return configuration;
  }
}

/** In the body where possible, since providers disagree on how the header is escaped. */
function clientAuthentication(secret: string | undefined): oidc.ClientAuth {
  if (secret === undefined) return oidc.None();
  return (server, ...request) => {
    const takesBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post') ?? true;
    return (takesBody ? oidc.ClientSecretPost(secret) : oidc.ClientSecretBasic(secret))(server, ...request);
  };
}

export function isDenial(error: unknown): boolean {
  return error instanceof oidc.AuthorizationResponseError && error.error === 'access_denied';
}

/** For the log. The library's errors are not logged whole, since their causes hold tokens and claims. */
export function reasonOf(error: unknown): string {
  if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError)
    return [error.error, error.error_description].filter(Boolean).join(': ');
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Object && 'status' in cause) return `${messageOf(error)}: ${String(cause.status)}`;
  return cause instanceof Error ? `${messageOf(error)}: ${reasonOf(cause)}` : messageOf(error);
}
