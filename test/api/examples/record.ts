// Records the replies that the OpenAPI document shows.
import { rmSync, writeFileSync } from 'node:fs';
import { scratchFolder, startServer } from '../../support/service.ts';
import { playExamples } from './play.ts';

const folder = scratchFolder();
const service = await startServer({ CROSSCHECK_DATA_DIR: folder });
const replies = {};
try {
  for (const { operation, status, body } of await playExamples(service)) {
    const schema = operation.responses[status]?.content['application/json']?.schema;
    const [reference, reply] = schema?.$ref
      ? [schema.$ref, body]
      : [schema?.properties?.items?.items.$ref, body.items?.[0]];
    if (reference && reply) replies[reference.split('/').at(-1)] ??= reply;
  }
  replies.Problem = (await service.api.get('/v1/projects/staging')).body;
} finally {
  await service.stop();
  rmSync(folder, { recursive: true });
}
replies.Token.token = 'crosscheck_…';
replies.WebhookRegistration.secret = '…';
const text = JSON.stringify(replies, null, 2).replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, 'https://git.example.org');
writeFileSync('src/api/examples/replies.json', `${text}\n`);
