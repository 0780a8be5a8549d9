import { Type } from 'typebox';
import { AnyObject, described, Id, named, nullable, oneOf, Time } from './common.ts';
import { FieldChange, ResourceChange } from './comparison.ts';
import { Group } from './group.ts';
import { Diagnostic, JobStatus } from './render.ts';

const VERDICTS = ['passed', 'needs-approval', 'failed'] as const;

export const Verdict = oneOf(...VERDICTS);
export const Trigger = oneOf('upload', 'push', 'pull-request', 'merge-queue', 'comparison');
export const CaseStatus = oneOf('unchanged', 'changed', 'added', 'removed', 'failed', 'unchecked');
export const PullRequest = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });

const headingFields = {
  id: Type.String({ description: '`Kind/name` or `Kind/namespace/name`, with more only where that is not unique.' }),
  status: CaseStatus,
  cluster: Type.Optional(Type.String({ description: 'The cluster that the XR is in, if its snapshot has a name.' })),
  file: Type.String(),
  line: Type.Integer(),
  composition: Type.Optional(Type.String()),
  preexisting: Type.Optional(Type.Boolean({ description: 'It failed, or was unchecked, on the base too.' })),
  generated: Type.Optional(
    Type.Boolean({ description: 'Its XR is in no file, and never fails a check. `file` is that of its Composition.' }),
  ),
};

const changeFields = {
  changes: Type.Array(ResourceChange),
  composite: Type.Array(FieldChange, { description: 'Changes to the XR itself.' }),
};

const driftFields = {
  resource: Type.String({ description: 'Its key.' }),
  apiVersion: Type.String(),
  kind: Type.String(),
  name: Type.String(),
  state: oneOf('not-composed', 'differs'),
  fields: Type.Array(FieldChange, { description: '`before` is live, and `after` is what the base renders.' }),
};

const DriftGroup = named(
  'DriftGroup',
  Type.Object(
    { summary: Type.String(), cases: Type.Array(Type.String()), ...driftFields },
    { description: 'Cases whose resource has drifted in the same fields, as the first of them has it.' },
  ),
);

export const Case = named(
  'Case',
  Type.Object({
    ...headingFields,
    ...changeFields,
    diagnostics: Type.Array(Diagnostic),
    drift: Type.Optional(
      Type.Array(Type.Object(driftFields), { description: 'Live resources that are not as the base has them.' }),
    ),
    xr: Type.Optional(described("A generated case's XR.", AnyObject)),
    assume: Type.Optional(Type.Array(Type.String(), { description: 'What was made up to run it.' })),
    inputs: Type.Array(Type.String(), { description: 'The files chosen for it.' }),
    withoutSchema: Type.Array(Type.String(), { description: 'The kinds that had no CRD.' }),
  }),
);

export const CaseHeading = named(
  'CaseHeading',
  Type.Object({
    ...headingFields,
    destructive: Type.Boolean(),
    successors: Type.Optional(Type.Array(Type.String(), { description: 'The cases that its resources move to.' })),
    counts: Type.Object({ changes: Type.Integer(), errors: Type.Integer(), warnings: Type.Integer() }),
  }),
);

const ageFields = { takenAt: Time, ageSeconds: Type.Integer({ description: 'When the check began.' }) };
const SnapshotAge = Type.Object(ageFields, { description: 'The oldest of the snapshots that were checked too.' });

const liveFields = {
  drift: Type.Optional(Type.Array(DriftGroup, { description: 'It has no bearing on the verdict.' })),
  clusters: Type.Optional(
    Type.Array(Type.Object({ name: Type.String(), ...ageFields }), {
      description: 'The snapshots, if any has a name.',
    }),
  ),
};

export const CheckReport = named(
  'CheckReport',
  Type.Object({
    verdict: Verdict,
    summary: Type.String(),
    hasBase: Type.Boolean(),
    cases: Type.Array(Case),
    groups: Type.Array(Group),
    diagnostics: Type.Array(Diagnostic),
    snapshot: Type.Optional(SnapshotAge),
    ...liveFields,
  }),
);

export const CheckFinding = Type.Object({
  diagnostic: Diagnostic,
  otherPlaces: Type.Array(Type.String(), { description: 'Where else it is, as `file:line:column`.' }),
  variants: Type.Array(Type.String(), { description: 'How it reads for other resources or values.' }),
  cases: Type.Array(Type.String()),
});

export const Findings = named(
  'Findings',
  Type.Object({
    sections: Type.Array(
      Type.Object({
        title: Type.String(),
        failsCheck: Type.Boolean(),
        findings: Type.Array(CheckFinding),
      }),
      { description: 'Most important first.' },
    ),
    assumptions: Type.Array(Type.Object({ text: Type.String(), cases: Type.Array(Type.String()) }), {
      description: 'What was made up to run real XRs.',
    }),
    note: Type.Optional(Type.String({ description: 'The kinds that had no CRD.' })),
  }),
);

const approvalFields = {
  id: Id,
  fingerprint: Type.String(),
  approver: Type.String({ description: 'The name of the token.' }),
  reason: Type.Optional(Type.String()),
  createdAt: Time,
  check: described('The check on which it was given.', Id),
  commit: nullable(Type.String()),
  pullRequest: nullable(Type.Integer()),
  withdrawn: Type.Optional(
    Type.Object(
      { by: Type.String(), reason: Type.Optional(Type.String()), at: Time },
      { description: 'It holds no longer.' },
    ),
  ),
};

export const Approval = named('Approval', Type.Object(approvalFields));

const summaryFields = {
  id: Id,
  project: Type.String(),
  status: described('`failed` means that it could not run. `error` says why.', JobStatus),
  verdict: Type.Unsafe<(typeof VERDICTS)[number] | null>({
    type: ['string', 'null'],
    enum: [...VERDICTS, null],
    description: 'With the approvals so far. Null unless `status` is `succeeded`.',
  }),
  summary: Type.Optional(Type.String({ description: 'One sentence on what happens.' })),
  error: Type.Optional(Type.String()),
  trigger: Trigger,
  commit: nullable(Type.String()),
  baseCommit: nullable(Type.String()),
  branch: nullable(Type.String({ description: "A fork's branch starts with `fork:`." })),
  pullRequest: nullable(Type.Integer()),
  fromFork: Type.Boolean(),
  progress: Type.Optional(
    Type.Object(
      { done: Type.Integer(), total: Type.Integer() },
      { description: 'In cases, not counting generated ones.' },
    ),
  ),
  snapshot: Type.Optional(SnapshotAge),
  createdAt: Time,
  startedAt: Type.Optional(Time),
  finishedAt: Type.Optional(Time),
};

export const CheckSummary = named('CheckSummary', Type.Object(summaryFields));

export const Check = named(
  'Check',
  Type.Object(
    {
      ...summaryFields,
      hasBase: Type.Optional(Type.Boolean()),
      groups: Type.Optional(Type.Array(Group)),
      diagnostics: Type.Optional(Type.Array(Diagnostic, { description: 'About files rather than cases.' })),
      approvals: Type.Optional(Type.Array(Approval)),
      withdrawals: Type.Optional(Type.Array(Approval, { description: 'The approvals that held for it once.' })),
      ...liveFields,
      headings: Type.Optional(Type.Array(CaseHeading, { description: 'In the view `outline`.' })),
      cases: Type.Optional(Type.Array(Case, { description: 'In the view `full`.' })),
    },
    { description: 'It has the fields of its report once it has succeeded, except in the view `summary`.' },
  ),
);

export const CheckView = described(
  '`outline` has `headings` in place of `cases`. `summary` has no part of the report.',
  oneOf('full', 'outline', 'summary'),
);

export const Delivery = named(
  'Delivery',
  Type.Object({
    id: Id,
    status: JobStatus,
    createdAt: Time,
    failures: Type.Integer(),
    error: Type.Optional(Type.String({ description: 'Why it failed, or why it is being tried again.' })),
  }),
);

const EntryApproval = Type.Object({
  ...approvalFields,
  summary: Type.String({ description: 'That of the group which was approved.' }),
  resources: Type.Array(Type.String(), { description: "The keys of this entry's changes that it is for." }),
});

export const TimelineEntry = named(
  'TimelineEntry',
  Type.Object({
    id: described('Also a `cursor`, for the entries beyond this one.', Id),
    check: CheckSummary,
    case: Type.String(),
    status: CaseStatus,
    since: Type.Optional(described('The check that the changes are measured from, if its own base would not do.', Id)),
    areChangesUnknown: Type.Optional(
      Type.Literal(true, { description: 'The comparison with `since` has not ended, or could not run.' }),
    ),
    ...changeFields,
    approvals: Type.Array(EntryApproval, { description: 'Those that allowed these changes.' }),
    withdrawals: Type.Array(EntryApproval, { description: 'Those that did so until they were withdrawn.' }),
  }),
);
