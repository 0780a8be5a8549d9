import { UnsupportedError } from '../../../support/errors.ts';
import { fail } from '../errors.ts';
import { Dict } from '../runtime/dict.ts';
import { omissionsFrom, toJson } from '../runtime/output.ts';
import type { Run } from '../runtime/run.ts';
import { asText, typeName, type Value } from '../runtime/values.ts';
import { listArgument, type Members, native } from './native.ts';

export function manifests(): Members {
  return { yaml_stream: native(['values', 'opts?'], yamlStream) };
}

/** Private keys are left out by default only when options are given. */
function yamlStream([values, options]: Value[], run: Run): undefined {
  if (options !== undefined && !(options instanceof Dict)) {
    fail(`Invalid options arguments in yaml_stream(): expect config, got ${typeName(options)}`);
  }
  if (options?.has('sep') && !/^\s*---\s*$/.test(asText(options.get('sep')))) {
    throw new UnsupportedError('manifests.yaml_stream supports only the separator ---');
  }
  const omitsPrivate = options && (!options.has('ignore_private') || options.get('ignore_private'));
  const omissions = omissionsFrom([options?.get('sort_keys'), omitsPrivate, options?.get('ignore_none')]);
  if (run.recorder) run.recorder.output = values;
  run.stream = listArgument(values).map((value) => toJson(value, omissions));
}
