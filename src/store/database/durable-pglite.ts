import { existsSync, fsyncSync, readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { flushToDisk } from './data-folder.ts';

/** The part of Emscripten's driver for Node's file system that is used here. */
interface Driver {
  realPath(node: unknown): string;
  readonly stream_ops: { fsync?(stream: { readonly nfd?: number; readonly node: unknown }): number };
}

/** PGlite's file system ignores `fsync`. This one obeys it, so that commits and checkpoints survive a power cut. */
class DurableFileSystem extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const driver = module.NODEFS as unknown as Driver;
      driver.stream_ops.fsync = ({ nfd, node }) => {
        if (nfd === undefined) flushToDisk(driver.realPath(node));
        else fsyncSync(nfd);
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

export async function openDurablePGlite(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await initialise(folder);
  // Emscripten has no hook for `fdatasync`, which is the default method.
  const settings = ['fsync=on', 'wal_sync_method=fsync', 'max_wal_size=64MB', 'min_wal_size=32MB', 'timezone=UTC'];
  return PGlite.create({
    fs: new DurableFileSystem(folder),
    startParams: [...PGlite.defaultStartParams, ...settings.flatMap((setting) => ['-c', setting])],
  });
}

/** A new database takes its place only when it is whole and on disk. */
async function initialise(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create({ fs: new NodeFS(draft) })).close();
  for (const name of readdirSync(draft, { recursive: true, encoding: 'utf8' })) flushToDisk(path.join(draft, name));
  flushToDisk(draft);
  renameSync(draft, folder);
  flushToDisk(path.dirname(folder));
}
