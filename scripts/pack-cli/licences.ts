import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;

/** The licence of each package that one of the bundled files is from, as Markdown. */
export function licencesOf(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  return ['# Licences of the bundled libraries\n', ...[...folders].sort().map(sectionOf)].join('\n');
}

function sectionOf(folder: string): string {
  const manifest = readFileSync(path.join(folder, 'package.json'), 'utf8');
  const { name, version, license } = JSON.parse(manifest) as { name: string; version: string; license?: string };
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map(
      (file) =>
        `${readFileSync(path.join(folder, file), 'utf8')
          .trim()
          .replaceAll(/^(?=.)/gm, '    ')}\n`,
    );
  if (license === undefined && texts.length === 0) throw new Error(`${name} states no licence`);
  return [
    `## ${name} ${version} (${license ?? 'see below'})\n`,
    ...(texts.length > 0 ? texts : ['Its package has no licence file.\n']),
  ].join('\n');
}
