import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import * as glue from '@prisma/schema-engine-wasm/schema_engine_bg';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { sessionOf } from '../src/store/database/embedded.ts';
import { migrate } from '../src/store/database/migrations.ts';

interface Bindings {
  readonly SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: object): void;
}

// Node's type definitions leave this global to the DOM's.
declare const WebAssembly: {
  instantiate(code: Uint8Array, imports: object): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

/** The SQL that the migrations lack to match the schema, or undefined if they match it. */
export async function missingMigration(): Promise<string | undefined> {
  const path = 'prisma/schema.prisma';
  const content = readFileSync(path, 'utf8');
  const files = [{ path, content }];
  const database = await PGlite.create();
  try {
    await migrate(sessionOf(database));
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database));
    const engine = await (await loadSchemaEngine()).new({ datamodels: [[path, content]] }, () => {}, adapter);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: 'prisma' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? undefined : (stdout ?? '');
  } finally {
    await database.close();
  }
}

/** Prisma's native engine is a download from outside npm. Its WebAssembly build expects a bundler, so is linked here. */
async function loadSchemaEngine(): Promise<typeof SchemaEngine> {
  const bindings = glue as unknown as Bindings;
  const glueFile = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const code = readFileSync(glueFile.replace(/\.js$/, '.wasm'));
  const { instance } = await WebAssembly.instantiate(code, { './schema_engine_bg.js': glue });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  return bindings.SchemaEngine;
}
