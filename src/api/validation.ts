import { Ajv } from 'ajv';
import type { FastifySchemaCompiler, FastifySchemaValidationError } from 'fastify';
import { patternInWords } from './schemas/common.ts';

/** Fastify's own would drop a misspelt field, and take `null` or `1` for a file's text. Only text from a URL is converted. */
export function validatorCompiler(schemas: object[]): FastifySchemaCompiler<object> {
  const options = { schemas, validateFormats: false, validateSchema: false };
  const forBodies = new Ajv(options);
  const forText = new Ajv({ ...options, coerceTypes: true });
  return ({ schema, httpPart }) => (httpPart === 'body' ? forBodies : forText).compile(schema);
}

export function describeViolations([violation]: FastifySchemaValidationError[], part: string): Error {
  const { instancePath = '', message = 'is not valid', params = {} } = violation ?? {};
  const place = part + instancePath;
  const { additionalProperty, allowedValues, pattern } = params;
  if (additionalProperty !== undefined)
    return new Error(`${place} has the unknown field ${JSON.stringify(additionalProperty)}.`);
  if (Array.isArray(allowedValues)) return new Error(`${place} must be one of: ${allowedValues.join(', ')}.`);
  if (typeof pattern === 'string')
    return new Error(`${place} must be ${patternInWords(pattern) ?? 'in another form'}.`);
  return new Error(`${place} ${message}.`);
}
