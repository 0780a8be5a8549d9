import { execFileSync } from 'node:child_process';
import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const { PAGES_BROWSER = 'chromium' } = process.env;
if (!['chromium', 'firefox'].includes(PAGES_BROWSER)) throw new Error('PAGES_BROWSER must be chromium or firefox.');
export const isFirefox = PAGES_BROWSER === 'firefox';

export const startBrowser = () => (isFirefox ? startFirefox() : startChromium());

const onPath = (program) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

/** A stock Firefox, over WebDriver BiDi. Playwright's profile turns off its updates and telemetry, and this the rest. */
function startFirefox() {
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: process.env.FIREFOX ?? onPath('firefox-esr'),
    env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' },
    firefoxUserPrefs: {
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'dom.push.connection.enabled': false,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
    },
  });
}

function startChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath('chromium'),
    // Chromium cannot sandbox itself as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** A page in a new profile. Its test fails on any console error that is not `expected`, or request to a host but its own and `alsoVisits`. */
export async function openPage(browser, url, { expected, alsoVisits, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on('console', (message) => {
    if (message.type() === 'error' && !expected?.test(message.text())) faults.push(message.text());
  });
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => {
    if (![new URL(url).origin, alsoVisits].includes(new URL(request.url()).origin))
      faults.push(`A request for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Replaces the text of a field by key presses. In Firefox, `fill` sets it in a way that React does not notice. */
export async function enter(field, text) {
  await field.selectText();
  await field.pressSequentially(text);
}

/** Waits until an element has a text. */
export const expectText = (locator, text) =>
  expect.poll(() => locator.innerText(), { timeout: 90_000 }).toContain(text);

export const expectCount = (locator, count) => expect.poll(() => locator.count(), { timeout: 90_000 }).toBe(count);

/** No serious finding of axe-core in either theme, and nothing wider than a phone. */
export async function expectAccessible(page) {
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  // Run by the debugger, since the page's policy allows no script to be added.
  await page.evaluate(axe.source);
  const viewport = page.viewportSize();
  for (const [colorScheme, width] of [
    ['light', viewport.width],
    ['dark', viewport.width],
    ['light', 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ ...viewport, width });
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ preload: false, resultTypes: ['violations'] }),
    );
    const findings = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(findings, `${colorScheme}, ${width} wide`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  await page.setViewportSize(viewport);
}
