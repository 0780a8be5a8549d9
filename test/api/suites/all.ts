import { describeAuthorisation } from './authorisation.ts';
import { describeCheckSecrets } from './check-secrets.ts';
import { describeChecks } from './checks.ts';
import { describeClaims } from './claims.ts';
import { describeClient } from './client.ts';
import { describeComparisons } from './comparisons.ts';
import { describeExplanations } from './explanations.ts';
import { describeFilters } from './filters.ts';
import { describeFuzzing } from './fuzzing.ts';
import { describeHistory } from './history.ts';
import { describeNested } from './nested.ts';
import { describeProjects } from './projects.ts';
import { describeRenders } from './renders.ts';
import { describeRequests } from './requests.ts';
import { describeReruns } from './reruns.ts';
import { describeSecondApprovals } from './second-approvals.ts';
import { describeSecrets } from './secrets.ts';
import { describeSetUp } from './set-up.ts';
import { describeSnapshots } from './snapshots.ts';
import { describeTimeline } from './timeline.ts';
import { describeUploads } from './uploads.ts';
import { describeWebhooks, publicUrl } from './webhooks.ts';
import { describeWithdrawals } from './withdrawals.ts';

/** What the suites expect of the service's settings. */
export const suiteSettings = {
  CROSSCHECK_RENDER_SECONDS: '6',
  CROSSCHECK_PUBLIC_URL: `${publicUrl}/`,
  TZ: 'America/New_York',
};

/** The tests that every way of running must pass. `service` gets `url`, `api`, `logs` and `textsInStore` before they run. */
export function describeApi(service) {
  describeRenders(service);
  describeExplanations(service);
  describeNested(service);
  describeComparisons(service);
  describeRequests(service);
  describeSecrets(service);
  describeProjects(service);
  describeChecks(service);
  describeClaims(service);
  describeUploads(service);
  describeSnapshots(service);
  describeHistory(service);
  describeTimeline(service);
  describeFilters(service);
  describeSecondApprovals(service);
  describeWithdrawals(service);
  describeReruns(service);
  describeSetUp(service);
  describeCheckSecrets(service);
  describeAuthorisation(service);
  describeFuzzing(service);
  describeWebhooks(service);
  describeClient(service);
}
