import { createRequire } from 'node:module';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { addExamples, type Document } from './examples/add-examples.ts';

/** Makes an OpenAPI document from the schemas of the routes that are added afterwards, and serves it. */
export async function addDocumentation(app: FastifyInstance): Promise<void> {
  const { version, description } = createRequire(import.meta.url)('#package') as {
    version: string;
    description: string;
  };
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Crosscheck', version, description },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transformObject: (made) => {
      const document = 'openapiObject' in made ? made.openapiObject : made.swaggerObject;
      addExamples(document as Document);
      return document;
    },
    refResolver: { buildLocalReference: ({ $id }) => $id as string },
  });
  await app.register(swaggerUi, { routePrefix: '/docs', theme: { title: 'Crosscheck API' } });
  app.get('/openapi.json', { schema: { hide: true } }, async () => app.swagger());
}
