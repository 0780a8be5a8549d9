import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { yaml } from '../support/manifests.ts';
import { eventually, scratchFolder, startProcess } from '../support/service.ts';
import { freePort } from './servers.ts';

const { ETCD = 'etcd', KUBE_APISERVER = 'kube-apiserver', KUBECTL } = process.env;

const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
export const crd = (kind, group, version = 'v1') => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    scope: 'Cluster',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema: open } }],
  },
});

/** A real API server on loopback, with no controllers. Its contexts are `admin`, and `viewer` with no rights yet. */
export async function startKubernetes() {
  const folder = scratchFolder();
  const inFolder = (name, text) => {
    writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const local = async (scheme) => `${scheme}://127.0.0.1:${await freePort()}`;
  const [store, peer, server] = [await local('http'), await local('http'), await local('https')];
  const tokens = { admin: randomUUID(), viewer: randomUUID() };
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = inFolder('accounts.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));
  const certificates = path.join(folder, 'certificates');
  const start = (program, flags) =>
    startProcess([program, ...Object.entries(flags).map(([name, value]) => `--${name}=${String(value)}`)]);

  const etcd = start(ETCD, {
    'data-dir': path.join(folder, 'etcd'),
    'listen-client-urls': store,
    'advertise-client-urls': store,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
  });
  const apiServer = start(KUBE_APISERVER, {
    'etcd-servers': store,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'external-hostname': '127.0.0.1',
    'secure-port': new URL(server).port,
    'cert-dir': certificates,
    // It refuses to advertise loopback otherwise.
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '127.1.0.0/24',
    'token-auth-file': inFolder('tokens.csv', `${tokens.admin},admin,1,system:masters\n${tokens.viewer},viewer,2\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': server,
    'service-account-key-file': key,
    'service-account-signing-key-file': key,
  });

  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name: 'test', cluster: { server, 'certificate-authority': path.join(certificates, 'apiserver.crt') } },
    ],
    users: Object.entries(tokens).map(([name, token]) => ({ name, user: { token } })),
    contexts: Object.keys(tokens).map((name) => ({ name, context: { cluster: 'test', user: name } })),
  };
  const env = {
    KUBECONFIG: inFolder('kubeconfig', yaml(config)),
    KUBECACHEDIR: path.join(folder, 'cache'),
    KUBECTL_KYAML: 'true',
    PATH: [...(KUBECTL ? [path.dirname(KUBECTL)] : []), process.env.PATH].join(path.delimiter),
  };
  const kubectl = (args, ...objects) =>
    execFileSync('kubectl', ['--context=admin', ...args], {
      env,
      input: yaml(...objects),
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const remove = async () => {
    await Promise.all([apiServer.stop('SIGKILL'), etcd.stop('SIGKILL')]);
    rmSync(folder, { recursive: true });
  };
  await eventually(() => kubectl(['get', '--raw=/readyz']), 110).catch(async (cause) => {
    await remove();
    throw new Error(apiServer.output().slice(-2000), { cause });
  });
  return { env, kubectl, remove, server, caFile: path.join(certificates, 'apiserver.crt') };
}
