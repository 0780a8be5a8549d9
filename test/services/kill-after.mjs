// For `node --import`: ends the process with SIGKILL once it has done each thing in KILL_AFTER, in that order.
// A thing is a part of an SQL statement, or of the path that a file is renamed to.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';

const awaited = process.env.KILL_AFTER.split(',');

function did(deed) {
  if (deed.includes(awaited[0])) awaited.shift();
  if (awaited.length === 0) process.kill(process.pid, 'SIGKILL');
}

for (const [{ prototype }, name] of [
  [pg.Client, 'query'],
  [PGlite, 'query'],
  [PGlite, 'exec'],
]) {
  const send = prototype[name];
  prototype[name] = async function (statement, ...rest) {
    const result = await send.call(this, statement, ...rest);
    did(statement);
    return result;
  };
}

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  did(to);
};
syncBuiltinESMExports();
