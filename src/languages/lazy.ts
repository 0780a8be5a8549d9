import { createRequire } from 'node:module';

/**
 * A library that loads when it is first used, so that a render which never needs it does not pay for its import.
 * Evaluators are synchronous, which rules out `import()`. scripts/pack-cli finds the calls, so write the name in place.
 */
export function lazyLibrary<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= createRequire(import.meta.url)(name) as Library);
}

/**
 * A pattern that is compiled when first used. V8 expands each `\p{…}` of a literal while it loads the module, even
 * inside a function, and takes a good part of a millisecond to do so.
 */
export function lazyUnicodePattern(source: string, flags = 'gsv'): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}
