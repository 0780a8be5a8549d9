import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';
import type { JsonObject } from '../../src/manifests/json.ts';

export const CLOUDS = ['aws', 'gcp', 'azure'] as const;
export type Cloud = (typeof CLOUDS)[number];

export const UUID = '00000000-0000-0000-0000-000000000001';

/** What lets a provider be configured with no account and no network. */
export interface Offline {
  readonly configuration: JsonObject;
  readonly environment: Readonly<Record<string, string>>;
}

/** Starts a server on loopback that hands Azure a made-up token, tells AWS that nothing exists, and proxies nothing. */
export async function offline(cloud: Cloud): Promise<Offline> {
  const claims = Buffer.from(JSON.stringify({ oid: UUID, tid: UUID, appid: UUID })).toString('base64url');
  const token = { access_token: `e30.${claims}.e30`, token_type: 'Bearer', expires_in: '86400' };
  const server = createServer(({ url }, response) => {
    const isForToken = url?.startsWith('/token');
    response.writeHead(isForToken ? 200 : 400, { 'content-type': 'application/json' });
    response.end(JSON.stringify(isForToken ? token : { __type: 'ResourceNotFoundException' }));
  });
  // Clients retry a refusal for minutes, but give up at once on a certificate that they do not trust.
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'nowhere.invalid' }]);
  const untrusted = createTlsServer({ key, cert });
  server.on('connect', (_request, socket) => {
    socket.on('error', () => socket.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    untrusted.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const configurations: Record<Cloud, JsonObject> = {
    aws: {
      region: 'us-east-1',
      access_key: 'none',
      secret_key: 'none',
      max_retries: 1,
      skip_credentials_validation: true,
      skip_metadata_api_check: 'true',
      skip_region_validation: true,
      skip_requesting_account_id: true,
    },
    gcp: { access_token: 'none', project: 'default-project', region: 'us-central1', zone: 'us-central1-a' },
    azure: {
      features: [{}],
      subscription_id: UUID,
      tenant_id: UUID,
      use_cli: false,
      use_msi: true,
      msi_endpoint: `${address}/token`,
      resource_provider_registrations: 'none',
    },
  };
  return {
    configuration: configurations[cloud],
    environment: {
      HTTP_PROXY: address,
      HTTPS_PROXY: address,
      AWS_ENDPOINT_URL: address,
      AWS_EC2_METADATA_DISABLED: 'true',
      ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
    },
  };
}
