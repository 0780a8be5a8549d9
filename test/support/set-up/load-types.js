import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'rolldown/utils';

/** A hook of Node's loader, which reads TypeScript, and JSON that is imported with no attribute. */
export function load(url, context, next) {
  const { pathname } = new URL(url);
  if (pathname.endsWith('.json')) return next(url, { ...context, importAttributes: { type: 'json' } });
  if (!pathname.endsWith('.ts')) return next(url, context);
  const file = fileURLToPath(url);
  const { code, map, errors } = transformSync(file, readFileSync(file, 'utf8'), { target: 'node20', sourcemap: true });
  if (errors.length > 0) throw new SyntaxError(errors.map(({ message }) => message).join('\n'));
  const mapUrl = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
  return { format: 'module', shortCircuit: true, source: `${code}\n//# sourceMappingURL=${mapUrl}` };
}
