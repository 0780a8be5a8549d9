import { spawnSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';

/** Git's own CGI program, as a handler of requests. */
export const gitBackend = (root) => async (request, response) => {
  const { pathname, search } = new URL(request.url, 'http://localhost');
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
  };
  const output = spawnSync('git', ['http-backend'], { env, maxBuffer: Infinity, input: await buffer(request) }).stdout;
  const end = output.indexOf('\r\n\r\n');
  const headers = output
    .toString('latin1', 0, end)
    .split('\r\n')
    .map((line) => line.split(': '));
  response.writeHead(200, Object.fromEntries(headers)).end(output.subarray(end + 4));
};
