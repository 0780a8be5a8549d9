import { toText } from '../../languages/go/bytes.ts';
import { fromJson } from '../../languages/go/value.ts';
import { TemplateError } from '../../languages/gotemplate/errors.ts';
import { TemplateCompiler } from '../../languages/gotemplate/template.ts';
import { isList, isObject, type Json, type JsonObject, mapValues } from '../../manifests/json.ts';
import { templateIn } from '../../repository/documents/xprin-suites.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';

/** How crosscheck.yaml names one of the repositories that xprin has in its user's own settings. */
export const REPOSITORY_PREFIX = 'xprin:';

const compiler = new TemplateCompiler('xprin');

/** Runs the template actions in every string of a part of a test. */
export function expand<Part extends Json>(part: Part, variables: JsonObject): Part {
  if (isList(part)) return part.map((item) => expand(item, variables)) as Json as Part;
  if (isObject(part)) return mapValues(part, (field) => expand(field, variables)) as Json as Part;
  const template = typeof part === 'string' ? templateIn(part) : undefined;
  if (template === undefined) return part;
  try {
    return toText(
      compiler.compile(template).render(fromJson(variables), { missingKey: 'error', seed: '', now: 0 }),
    ) as Part;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const [, repository] = /\.Repositories\.(\w+)/.exec(error.message) ?? [];
    if (repository !== undefined) {
      const stub = `sources: [{ source: "${REPOSITORY_PREFIX}${repository}", path: FOLDER }]`;
      throw new UnsupportedError(
        `it reads the repository "${repository}". If that is a folder of this one, add to crosscheck.yaml: ${stub}`,
      );
    }
    if (error.message.includes('.Tests')) throw new UnsupportedError('it needs the output of a test that has none');
    throw new InputError('invalid-test', error.message);
  }
}
