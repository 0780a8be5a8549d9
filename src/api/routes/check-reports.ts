import { type Static, Type } from 'typebox';
import { type Finding } from '../../reports/check-findings.ts';
import { assumptionsOf } from '../../reports/check-generated.ts';
import { isGroup, kindsNote, sectionsOf } from '../../reports/check-sections.ts';
import { placeOf } from '../../reports/diagnostic-text.ts';
import { listDeliveries, type StoredDelivery } from '../../store/deliveries.ts';
import { requireCheck, requireReport, sendWithCases } from '../check-views.ts';
import { Problem } from '../problems.ts';
import { Case, type CheckFinding, CheckReport, Delivery, Findings } from '../schemas/check.ts';
import { described, exactly, IdParams, pageOf, pageParameters, pageRequestOf, problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';

const tags = ['Checks'];
const KINDS_LISTED = 10;

export function checkReportRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [getReport, getFindings, getCase, getDeliveries]) add(scope, services);
}

function getReport(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('What `crosscheck check --format json` prints.', CheckReport), ...problems };
  const schema = { tags, operationId: 'getCheckReport', summary: "Get a check's report", params: IdParams, response };
  scope.get('/checks/:id/report', { schema }, async ({ params, caller }, reply) => {
    const report = await requireReport({ store, sandbox }, await requireCheck(store, caller, params.id));
    await sendWithCases(reply, await report.overview(), report);
  });
}

function getFindings(scope: Scope, { store, sandbox }: ApiServices): void {
  const response = { 200: described('Each diagnostic once, with the cases that have it.', Findings), ...problems };
  const schema = {
    tags,
    operationId: 'getCheckFindings',
    summary: "Get a check's diagnostics",
    params: IdParams,
    response,
  };
  scope.get('/checks/:id/findings', { schema }, async ({ params, caller }) => {
    const stored = await requireReport({ store, sandbox }, await requireCheck(store, caller, params.id));
    const report = await stored.withoutChanges();
    const sections = sectionsOf({ ...report, groups: [] }).map(({ title, weight, entries }) => ({
      title,
      failsCheck: weight === 'fails',
      findings: entries.flatMap((entry) => (isGroup(entry) ? [] : findingView(entry))),
    }));
    const assumptions = assumptionsOf(report).map(({ text, cases }) => ({ text, cases: [...cases] }));
    return { sections, assumptions, note: kindsNote(report, KINDS_LISTED) };
  });
}

function findingView({ diagnostic, occurrences, variants, cases }: Finding): Static<typeof CheckFinding> {
  return {
    diagnostic: diagnostic as Static<typeof CheckFinding>['diagnostic'],
    otherPlaces: occurrences.slice(1).flatMap((other) => placeOf(other) ?? []),
    variants: [...variants],
    cases: [...cases],
  };
}

function getCase(scope: Scope, { store, sandbox }: ApiServices): void {
  const params = Type.Object({ id: Type.String(), case: Type.String({ description: 'Its id, with `/` as `%2F`.' }) });
  const response = { 200: described('The case in full.', Case), ...problems };
  const schema = { tags, operationId: 'getCheckCase', summary: 'Get one case of a check', params, response };
  scope.get('/checks/:id/cases/:case', { schema }, async ({ params: { id, case: caseId }, caller }) => {
    const report = await requireReport({ store, sandbox }, await requireCheck(store, caller, id));
    const found = await report.case(caseId);
    if (!found) throw new Problem(404, `The check has no case ${JSON.stringify(caseId)}.`);
    return found as Static<typeof Case>;
  });
}

function getDeliveries(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'listCheckDeliveries',
    summary: 'List the attempts to report a check to the forge',
    params: IdParams,
    querystring: exactly(pageParameters),
    response: { 200: pageOf(Delivery), ...problems },
  };
  scope.get('/checks/:id/deliveries', { schema }, async ({ params, query, caller }) => {
    const check = await requireCheck(store, caller, params.id);
    const { items, next } = await listDeliveries(store, check.id, pageRequestOf(query));
    return { items: items.map(deliveryView), next };
  });
}

function deliveryView({ id, job, failures, lastError }: StoredDelivery): Static<typeof Delivery> {
  const error = job.status === 'succeeded' ? undefined : (job.error ?? lastError ?? undefined);
  return { id, status: job.status, createdAt: job.createdAt.toISOString(), failures, error };
}
