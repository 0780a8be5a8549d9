import { SOURCE_FILE, withSharedShapes } from '../../../scripts/object-spreads.ts';

/** A hook of Node's loader, which rewrites `src` as the build does. */
export async function load(url, context, next) {
  const loaded = await next(url, context);
  return SOURCE_FILE.test(url) ? { ...loaded, source: withSharedShapes(loaded.source, 'module.js') } : loaded;
}
