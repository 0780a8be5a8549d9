import { writeFileSync } from 'node:fs';
import { configSchemaText } from '../src/config/schema.ts';

writeFileSync('schemas/crosscheck.schema.json', configSchemaText());
