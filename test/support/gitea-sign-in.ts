// Sign-in through a real Gitea, which is an OpenID provider too.
import { publicAddress } from './oidc.ts';

/** Registers Crosscheck as an application of `owner`, and gives the settings to start the service with. */
export async function signInSettings(gitea, owner) {
  const address = await publicAddress();
  const application = await owner.api('POST', '/user/applications/oauth2', {
    name: 'Crosscheck',
    confidential_client: true,
    redirect_uris: [`${address.CROSSCHECK_PUBLIC_URL}/auth/callback`],
  });
  return {
    ...address,
    CROSSCHECK_OIDC_ISSUER: gitea.origin,
    CROSSCHECK_OIDC_CLIENT_ID: application.client_id,
    CROSSCHECK_OIDC_CLIENT_SECRET: application.client_secret,
  };
}

/**
 * Goes from the sign-in page through Gitea's forms and back. Open the page with `{ alsoVisits: gitea.origin }`, in a
 * profile that is not signed in to Gitea.
 */
export async function signInWithGitea(page, { name, password }) {
  await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
  await page.locator('#user_name').fill(name);
  await page.locator('#password').fill(password);
  await page.locator('#password').press('Enter');
  // Gitea asks for consent only the first time.
  const [consent, back] = [page.locator('#authorize-app'), page.getByRole('button', { name: /Sign out/ })];
  await consent.or(back).waitFor();
  if (await consent.isVisible()) await consent.click();
  await back.waitFor();
}
