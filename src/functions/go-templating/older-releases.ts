import { without } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { changeNaming, lacks } from '../releases/history.ts';
import { failsWithout, missesChange } from '../releases/missed-change.ts';
import type { TemplateSource } from './source.ts';

const { changes } = goTemplating;

/** The names of the template functions and meta kinds that a release does not have. */
export function namesMissingFrom(pinned: string | undefined): string[] {
  return Object.values(changes).flatMap((change) => ('names' in change && lacks(pinned, change) ? change.names : []));
}

/** Says which release has the function that a template's error calls undefined. */
export function explainUndefined(message: string, origin: Origin, host: FunctionHost): void {
  const name = /function "(\w+)" not defined$/.exec(message)?.[1] ?? '';
  failsWithout(host, changeNaming(goTemplating, name), origin);
  if ((name === 'env' || name === 'expandenv') && lacks(host.pinned, changes.noEnv)) {
    host.note({ kind: 'failure', origin });
    throw new UnsupportedError(`"${name}" reads the variables of the function's container, which only a cluster knows`);
  }
}

/** The request without the parts that the pinned release's protocol does not have. */
export function requestAsRead(
  request: RunFunctionRequest,
  { text, origin }: TemplateSource,
  host: FunctionHost,
): RunFunctionRequest {
  if (!lacks(host.pinned, changes.requiredResources)) return request;
  if (lacks(host.pinned, changes.elseWith) && /\{\{-?\s*else\s+with\b/.test(text))
    missesChange(host, changes.elseWith, origin);
  if (request.requiredResources || request.requiredSchemas || /\.requiredResources\b/.test(text))
    missesChange(host, changes.requiredResources, origin);
  const unknown = request.credentials && missesChange(host, changes.credentials, origin) ? ['credentials'] : [];
  return without(
    { ...request, meta: { tag: request.meta?.tag ?? '' } },
    'requiredResources',
    'requiredSchemas',
    ...unknown,
  ) as RunFunctionRequest;
}
