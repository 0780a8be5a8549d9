import { expect } from 'vitest';
import { parse } from 'yaml';
import { compileTemplate } from '../../src/functions/go-templating/template-functions.ts';
import { parseModule } from '../../src/languages/kcl/syntax/statements.ts';

/** The indented blocks of a fix, and the `"key: value"` that it quotes. What a template wrote is not for pasting. */
export function snippetsOf(fix = '') {
  const advice = fix.replace(/The template wrote:(\n {2}.*)*/, '');
  const blocks = advice.match(/(^ {2}.*\n?)+/gm) ?? [];
  const quoted = [...advice.replaceAll(/^ {2}.*/gm, '').matchAll(/(?<=\s)"([\w.]+: [^"]+)"/g)];
  return [...blocks.map((block) => block.replaceAll(/^ {2}/gm, '')), ...quoted.map(([, text]) => text)];
}

export function parseSnippet(text) {
  if (text.includes('{{')) return compileTemplate(text);
  if (/^(import |if |[\w.]+ = )/.test(text)) return parseModule({ file: 'main.k', text });
  return parse(text);
}

export function expectSnippetsToParse(fix) {
  for (const snippet of snippetsOf(fix)) expect(() => parseSnippet(snippet), snippet).not.toThrow();
}
