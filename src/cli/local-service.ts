/* An embedded service leaves its address in its data folder, so that commands run beside it need no address or token. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isLoopback } from '../fetch/http.ts';
import { dataFolderOf, TOKEN_FILE } from '../store/database/data-folder.ts';
import { ServerClient } from './server-client.ts';

const ADDRESS_FILE = 'address';

/** Returns the function that takes the address away again. */
export function leaveAddress(dataFolder: string, url: string): () => void {
  const file = path.join(dataFolder, ADDRESS_FILE);
  writeFileSync(file, `${url} ${process.pid}\n`, { mode: 0o600 });
  return () => rmSync(file, { force: true });
}

/** A client for `--server`, or else for the service that runs here. The admin token is sent to no other. */
export function clientFor(server: string | undefined, env: NodeJS.ProcessEnv = process.env): ServerClient {
  const folder = dataFolderOf(env.CROSSCHECK_DATA_DIR);
  const local = addressIn(folder);
  const url = server?.replace(/\/+$/, '') ?? local;
  if (url === undefined) {
    throw new Error('no service is running in this folder. Name one with --server, and set CROSSCHECK_TOKEN');
  }
  const adminToken = (): string => env.CROSSCHECK_ADMIN_TOKEN?.trim() || textOf(path.join(folder, TOKEN_FILE));
  return new ServerClient(url, env.CROSSCHECK_TOKEN?.trim() || (url === local ? adminToken() : ''));
}

function addressIn(folder: string): string | undefined {
  const [url = '', pid] = textOf(path.join(folder, ADDRESS_FILE)).split(' ');
  // A cloned repository could bring a file that names another host, and a killed service's port may be anyone's by now.
  return URL.canParse(url) && isLoopback(new URL(url)) && isRunning(Number(pid)) ? url : undefined;
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    return '';
  }
}
