import { Type } from 'typebox';
import { approvalsOf } from '../../store/approvals/approvals.ts';
import { withdraw } from '../../store/approvals/withdrawals.ts';
import { getCheck } from '../../store/checks/checks.ts';
import { requireCheck, sendCheck } from '../check-views.ts';
import { Problem } from '../problems.ts';
import { Check, CheckView } from '../schemas/check.ts';
import { described, exactly, IdParams, problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';

const choice = (description: string): Type.TOptional<Type.TArray<Type.TString>> =>
  Type.Optional(Type.Array(Type.String(), { minItems: 1, description }));

export function withdrawalRoutes(scope: Scope, { store, sandbox, queue }: ApiServices): void {
  const schema = {
    tags: ['Approvals'],
    operationId: 'withdrawApprovals',
    summary: 'Withdraw approvals of a check, from every check that they hold for',
    description: 'With neither `approvals` nor `fingerprints`, it withdraws all that hold for the check.',
    params: IdParams,
    querystring: exactly({ view: Type.Optional(CheckView) }),
    body: exactly({
      approvals: choice('The ids of single approvals.'),
      fingerprints: choice('Groups that are to lose all their approvals.'),
      reason: Type.Optional(Type.String({ maxLength: 2000 })),
    }),
    response: { 200: described('The check, with its new verdict.', Check), ...problems },
  };
  scope.post('/checks/:id/withdrawals', { schema, config: { role: 'approve' } }, async (request, reply) => {
    const { caller, body } = request;
    const check = await requireCheck(store, caller, request.params.id);
    const standing = await approvalsOf(store, check.id);
    if (standing.length === 0) throw new Problem(409, 'No approval holds for this check.');
    const named = new Set([...(body.approvals ?? []), ...(body.fingerprints ?? [])]);
    const known = new Set(standing.flatMap(({ id, fingerprint }) => [id, fingerprint]));
    const stranger = [...named].find((name) => !known.has(name));
    if (stranger !== undefined) {
      throw new Problem(
        422,
        `No approval of this check has the id or fingerprint ${JSON.stringify(stranger.slice(0, 64))}.`,
      );
    }
    const approvals = standing
      .filter(({ id, fingerprint }) => named.size === 0 || named.has(id) || named.has(fingerprint))
      .map(({ id }) => id);
    queue.offer(await withdraw(store, check, { approvals, by: caller.name, reason: body.reason }));
    await sendCheck({ store, sandbox }, reply, await getCheck(store, check.id), request.query.view);
  });
}
