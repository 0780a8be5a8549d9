import path from 'node:path';
import { isRelevant, looksLikeCredentials } from '../files/relevance.ts';
import { decodedName, MAX_BYTES, tooMuchToRead } from '../files/tree.ts';
import { LINK_MODE, readBlobs, SUBMODULE_MODE } from '../git/blobs.ts';
import { damaged, type GitPlace, git, gitLine, gitRecords, settingsAsVariables } from '../git/command.ts';
import { findCommit, parentsOfNextCommit } from '../git/revisions.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { contentOf, type DiskEntry, isFileOrLink, linkFreeStat, locationOf } from './listing.ts';
import { isCheckedOut } from './submodules.ts';
import type { WorkingTree } from './working-tree.ts';

/** A file that the check has not read only helps git to find renames, so a large one is left out. */
const MAX_UNREAD_BYTES = 1_000_000;
const FILE_MODE = '100644';
const DELETED_MODE = '000000';

/** A path that may differ from HEAD. */
interface Edit {
  /** As Latin-1. */
  readonly name: string;
  readonly mode: string;
  /** The blob that HEAD has there. */
  readonly committed?: string;
  /** For a submodule, the commit that the index has. */
  readonly staged?: string;
}

/** The id of a commit that has the working tree's edits and untracked files. With none, that is HEAD. */
export async function commitWorkingTree(tree: WorkingTree, scratch: ScratchRepository): Promise<string> {
  const [head, ...others] = await parentsOfNextCommit(tree.top);
  const untracked = [...tree.onDisk]
    .filter(([file, { isTracked }]) => !isTracked && (tree.readPaths.has(file) || isRelevant(file)))
    .map(([, { name, isLink }]): Edit => ({ name, mode: isLink ? LINK_MODE : FILE_MODE }));
  const commands = await importCommands(tree, [...(await trackedEdits(tree.top, head)), ...untracked]);
  if (commands.length === 0 && others.length === 0) return head;

  const parents = [`from ${head}`, ...others.map((other) => `merge ${other}`)];
  const header = ['commit refs/heads/change', 'mark :1', 'committer <> 0 +0000', 'data 0', ...parents, ''].join('\n');
  const input = Buffer.concat([Buffer.from(header), ...commands, Buffer.from('\nget-mark :1\n')]);
  const id = await git(await scratch.place(), ['fast-import', '--quiet', '--force'], { input });
  if (id === undefined) throw damaged(tree.top);
  return id.toString().trim();
}

async function trackedEdits(top: string, head: string): Promise<Edit[]> {
  const command = ['diff-index', '-z', '--raw', '--no-renames', '--ignore-submodules=dirty', head];
  const fields = await gitRecords(await withoutFilters(top), ...command);
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [before, mode = '', id, staged] = field.slice(1).split(' ');
    const wasBlob = before !== DELETED_MODE && before !== SUBMODULE_MODE;
    return [{ name: fields[index + 1] ?? '', mode, committed: wasBlob ? id : undefined, staged }];
  });
}

/** Git would run a file's clean filter to compare it, if the file is as new as the index. */
async function withoutFilters(top: string): Promise<GitPlace> {
  const keys = (await gitLine(top, 'config', '-z', '--name-only', '--get-regexp', '^filter\\.')) ?? '';
  const disabled = keys.split('\0').flatMap((key) => (key === '' ? [] : [[key, ''] as const]));
  return disabled.length === 0 ? top : { dir: top, env: settingsAsVariables(Object.fromEntries(disabled)) };
}

/** The edits in the language of `git fast-import`. */
async function importCommands(tree: WorkingTree, edits: readonly Edit[]): Promise<Buffer[]> {
  const { top } = tree;
  const statOf = linkFreeStat((name) => locationOf(top, name));
  const commands: Buffer[] = [];
  const files: (Edit & DiskEntry)[] = [];
  for (const edit of edits) {
    const { name, mode } = edit;
    const file = decodedName(name);
    const stats = statOf(name);
    if (mode === SUBMODULE_MODE) {
      const dir = path.join(top, file);
      const commit = isCheckedOut(dir) ? await findCommit(dir, 'HEAD') : edit.staged;
      if (commit !== undefined) commands.push(Buffer.from(`M ${mode} ${commit} ${quoted(name)}\n`));
    } else if (mode === DELETED_MODE) commands.push(Buffer.from(`D ${quoted(name)}\n`));
    else if (isFileOrLink(stats) && !looksLikeCredentials(file)) {
      const isNeeded = tree.readPaths.has(file) || stats.size <= MAX_UNREAD_BYTES;
      if (isNeeded) files.push({ ...edit, stats, isLink: mode === LINK_MODE });
    }
  }

  const ids = new Map(files.flatMap(({ name, committed }) => (committed ? [[name, committed] as const] : [])));
  const blobs = await readBlobs(top, ids, MAX_BYTES);
  if (blobs === undefined) throw tooMuchToRead();
  for (const entry of files) {
    const content = await asCommitted(tree, contentOf(top, entry), blobs.get(entry.name));
    const command = `M ${entry.mode} inline ${quoted(entry.name)}\ndata ${content.length}\n`;
    commands.push(Buffer.from(command), content, Buffer.from('\n'));
  }
  return commands;
}

/** Undoes what checking a file out did to it, or every line would conflict with an edit on the target. */
async function asCommitted({ smudged }: WorkingTree, content: Buffer, committed?: Buffer): Promise<Buffer> {
  if (committed && (await smudged.contentOf(committed, content.length))?.equals(content)) return committed;
  if (committed?.includes('\r\n') || content.includes(0)) return content;
  return Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

function quoted(name: string): string {
  return `"${name.replaceAll(/[^\w ./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}
