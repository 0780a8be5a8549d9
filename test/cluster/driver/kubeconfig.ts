import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parse } from 'yaml';

/** The server and credentials of a kubeconfig's current context. */
export function readKubeconfig(file) {
  const config = parse(readFileSync(file, 'utf8'));
  const entry = (kind, name) => {
    const found = config?.[`${kind}s`]?.find((item) => item.name === name)?.[kind];
    if (!found) throw new Error(`${file} has no ${kind} named "${name ?? ''}".`);
    return found;
  };
  const context = entry('context', config?.['current-context']);
  const cluster = entry('cluster', context.cluster);
  const user = entry('user', context.user);
  const pem = (holder, field) =>
    holder[`${field}-data`]
      ? Buffer.from(holder[`${field}-data`], 'base64')
      : holder[field] && readFileSync(resolve(dirname(file), holder[field]));

  const cert = pem(user, 'client-certificate');
  if (!user.token && !cert) throw new Error(`The user in ${file} needs a token or a client certificate.`);
  return {
    server: cluster.server,
    token: user.token,
    tls: { ca: pem(cluster, 'certificate-authority'), cert, key: pem(user, 'client-key') },
  };
}
