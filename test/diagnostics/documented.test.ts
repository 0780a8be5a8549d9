import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CODES } from '../../src/config/codes.ts';
import { checkFiles } from '../support/check.ts';
import { renderFiles } from '../support/render.ts';
import { versionOf } from './documented.ts';
import { expectSnippetsToParse } from './snippets.ts';

const page = readFileSync('docs/diagnostics.md', 'utf8');
const examples = [...page.matchAll(/^### (\S+)\n\n(Error|Warning), in (.*?)[.,][^]*?```diff\n([^]*?)```/gm)].flatMap(
  ([, code, severity, commands, diff]) =>
    [...commands.matchAll(/`(\w+)`/g)].map(([, command]) => ({
      code,
      command,
      severity: severity.toLowerCase(),
      diff,
    })),
);

async function diagnosticsOf(command, { head, base }) {
  if (command === 'render') return (await renderFiles(head)).diagnostics;
  try {
    const { diagnostics, cases } = await checkFiles(head, base);
    return [...diagnostics, ...cases.flatMap((found) => found.diagnostics)];
  } catch (error) {
    return [{ code: error.code ?? error.stack, severity: 'error' }];
  }
}

describe('docs/diagnostics.md', () => {
  it.each(examples)('shows how to get and mend $code in $command', async ({ code, command, severity, diff }) => {
    const failing = await diagnosticsOf(command, versionOf(diff, '-'));
    expect(failing).toContainEqual(expect.objectContaining({ code, severity }));
    for (const { fix } of failing) expectSnippetsToParse(fix);
    expect(await diagnosticsOf(command, versionOf(diff, '+'))).toEqual([]);
  });

  it('has an example under every heading', () => {
    const headings = [...page.matchAll(/^### (\S+)/gm)].map(([, code]) => code);
    expect([...new Set(examples.map(({ code }) => code))]).toEqual(headings);
  });

  it('lists every code in src', () => {
    const written =
      /(?:\bcode(?::| =)(?: [^'\n;]+ \?)?|(?:Input|Compose|Task)Error\(|super\()\s*'([a-z]+(?:-[a-z]+)+)'(?! \|)/g;
    const codes = readdirSync('src', { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts') && !/generated|^(forges|web)/.test(file))
      .flatMap((file) => [...readFileSync(`src/${file}`, 'utf8').matchAll(written)].map(([, code]) => code));
    expect(codes).toContain('no-value');
    expect([...codes, ...examples.map(({ code }) => code)].filter((code) => !CODES.includes(code))).toEqual([]);
    expect(
      [...new Set(codes)].filter((code) => !page.includes(`### ${code}\n`) && !page.includes(`\`${code}\``)),
    ).toEqual([]);
  });
});
