import { startBrowser } from '../test/support/browser.ts';
import { adminToken } from '../test/support/service.ts';
import { median } from './measure.ts';

const RUNS = 3;

interface Shown {
  readonly project: string;
  readonly checkId: string;
  readonly caseId: string;
}

/** The time from asking for each page, in a browser with an empty cache, until it shows what it is for. */
export async function* timePages(
  url: string,
  { project, checkId, caseId }: Shown,
): AsyncGenerator<{ what: string; seconds: number }> {
  const ofCase = encodeURIComponent(caseId);
  const pages = [
    ['the page of the check', `/checks/${checkId}?`, '.review-section'],
    ['its list of XRs', `/checks/${checkId}?tab=xrs`, '.picker-detail .group-heading'],
    ['its search for one XR', `/checks/${checkId}?q=${ofCase}`, '.review-section'],
    ["the project's history", `/projects/${project}?`, `a[href^="/checks/${checkId}"]`],
    ["an XR's timeline", `/projects/${project}/timeline?case=${ofCase}`, 'main h1'],
  ];
  const browser = await startBrowser();
  try {
    for (const [what, address, content] of pages) {
      const samples: number[] = [];
      while (samples.length < RUNS) {
        const page = await browser.newPage();
        const start = performance.now();
        await page.goto(`${url}${address}#token=${adminToken}`);
        await page.waitForFunction(
          (selector: string) => document.querySelector(selector) && !document.querySelector('.loading'),
          content,
        );
        samples.push((performance.now() - start) / 1000);
        await page.close();
      }
      yield { what, seconds: median(samples) };
    }
  } finally {
    await browser.close();
  }
}
