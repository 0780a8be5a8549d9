import { fromRoot } from '../../../functions/sources.ts';

const FROM_IMPORT = /^[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]*(\([^)]*\)|(?:.*\\\n)*.*)/gm;
const PLAIN_IMPORT = /^[ \t]*import[ \t]+(.*)/gm;

/**
 * The paths, with no extension, of what a file may import. Some name a class rather than a module.
 * `locate` gives the path for an absolute name, such as `models/io/k8s`.
 */
export function importsOf(file: string, text: string, locate: (name: string) => string | undefined): string[] {
  const namesIn = (list: string): string[] =>
    list
      .replaceAll(/#.*/g, '')
      .split(',')
      .flatMap((entry) => /[\w.]+/.exec(entry)?.[0].replaceAll('.', '/') ?? []);
  const plain = [...text.matchAll(PLAIN_IMPORT)].flatMap(([, list = '']) => namesIn(list).map(locate));
  const members = [...text.matchAll(FROM_IMPORT)].flatMap(([, dots = '', module = '', list = '']) => {
    const name = module.replaceAll('.', '/');
    const location = dots === '' ? locate(name) : fromRoot(file, '../'.repeat(dots.length), name);
    return location === undefined ? [] : [location, ...namesIn(list).map((member) => fromRoot(location, member))];
  });
  return [...plain, ...members].filter((location) => location !== undefined);
}
