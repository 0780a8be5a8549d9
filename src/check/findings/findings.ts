import { CONFIG_FILE } from '../../config/config.ts';
import type { Config } from '../../config/schema.ts';
import { canonicalJson, type Json, jsonEqual } from '../../manifests/json.ts';
import { demandsOf } from '../../repository/documents/xprin-suites.ts';
import { listed } from '../../support/text.ts';
import { countTests, NO_SUITES, type SuiteResults, type TestCounts } from '../../xprin/results.ts';
import { digestOf } from '../case/concerns.ts';
import type { Plan } from '../plan.ts';
import { presentDiagnostics } from '../present-diagnostics.ts';
import type { CheckDiagnostic } from '../report.ts';
import { bundleDiagnostics } from './bundle-diagnostics.ts';
import { sharedObjects } from './shared-objects.ts';
import { unexercisedChanges } from './unexercised.ts';
import { unreadChanges } from './unread.ts';

/** What a check finds apart from its cases. Plain data. */
export interface BundleFindings {
  readonly hasBase: boolean;
  readonly policy: Config['policy'];
  readonly diagnostics: readonly CheckDiagnostic[];
  readonly xprin?: TestCounts;
  readonly concerns: readonly {
    readonly reason: 'unread' | 'rules';
    readonly summary: string;
    readonly digest: string;
  }[];
}

const RULES = [
  'paths',
  'functions',
  'sources',
  'paste',
  'conditionalSteps',
  'verify',
  'mocks',
  'absent',
  'ignore',
  'silence',
  'policy',
] as const;

/** `reads` is all that the cases read. */
export function bundleFindings(
  plan: Plan,
  reads: ReadonlySet<string>,
  suites: SuiteResults = NO_SUITES,
): BundleFindings {
  const unread = unreadChanges(plan, reads).map(({ what, digest }) => ({
    reason: 'unread' as const,
    summary: `No case reads ${plan.masker.text(what)}, so the effect of its change is unknown.`,
    digest,
  }));
  return {
    hasBase: plan.base !== undefined,
    policy: plan.rules.policy,
    diagnostics: [...bundleDiagnostics(plan, reads, suites), ...acrossCases(plan, reads)],
    ...(suites.head.length > 0 && { xprin: countTests(suites.head) }),
    concerns: [...changedRules(plan), ...changedSuites(plan), ...unread],
  };
}

function acrossCases(plan: Plan, reads: ReadonlySet<string>): CheckDiagnostic[] {
  const shared = sharedObjects(reads);
  return presentDiagnostics(plan, () => plan.masker, {
    diagnostics: [...unexercisedChanges(reads), ...shared.all],
    onBase: shared.old,
    unsilenceable: [],
  });
}

function changedRules({ head, base, masker }: Plan): BundleFindings['concerns'] {
  if (base === undefined) return [];
  const sectionOf = (config: Config, name: (typeof RULES)[number]): Json => config[name] ?? null;
  const sections = RULES.filter((name) => !jsonEqual(sectionOf(base.config, name), sectionOf(head.config, name)));
  const kept = new Set(assertionsOf(head.config));
  const dropped = assertionsOf(base.config).filter((assertion) => !kept.has(assertion));
  if (sections.length === 0 && dropped.length === 0) return [];

  const what = [
    ...sections.map((name) => `changes "${name}"`),
    ...(dropped.length > 0 ? ['removes or alters a test'] : []),
  ];
  const versions = sections.flatMap((name) =>
    [base, head].map(({ config }) => canonicalJson(masker.json(sectionOf(config, name)))),
  );
  return [
    {
      reason: 'rules',
      summary: `${CONFIG_FILE} ${listed(what, RULES.length)}.`,
      digest: digestOf(...versions, ...dropped),
    },
  ];
}

function changedSuites({ head, base, masker }: Plan): BundleFindings['concerns'] {
  const kept = new Set(demandsOf(head.bundle));
  const dropped = (base ? demandsOf(base.bundle) : []).filter((demand) => !kept.has(demand));
  const digest = digestOf(...dropped.map((demand) => masker.text(demand)));
  return dropped.length === 0
    ? []
    : [{ reason: 'rules', summary: 'The change removes or alters an xprin test.', digest }];
}

/** Renaming a test, or adding to it, takes nothing away. */
function assertionsOf({ tests = [] }: Config): string[] {
  return tests.flatMap(({ cases = '*', assert = [], expected }) =>
    [...assert, ...(expected === undefined ? [] : ['expected output'])].map((assertion) => `${cases}\n${assertion}`),
  );
}
