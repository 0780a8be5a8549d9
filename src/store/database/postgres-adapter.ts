import { PrismaPg } from '@prisma/adapter-pg';
import type { DriverAdapterError, SqlDriverAdapterFactory, SqlQuery, SqlQueryable } from '@prisma/driver-adapter-utils';
import pg from 'pg';

/*
 * Prisma's adapter, made independent of the session's settings, which a connection pooler need not keep. By itself it
 * takes the time zone to be UTC: it sends times without an offset, and overwrites the offset of those that it reads.
 */

type Interceptor = <Result>(send: (query: SqlQuery) => Promise<Result>, query: SqlQuery) => Promise<Result>;

const ATTEMPTS = 10;
const { TIMESTAMPTZ } = pg.types.builtins;

export function postgresAdapter(config: pg.PoolConfig): SqlDriverAdapterFactory {
  const factory = new PrismaPg({ ...config, Client: OffsetReadingClient, onConnect: askForIsoDates });
  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    async connect() {
      const adapter = intercept(await factory.connect(), (send, query) => retried(() => send(withOffsets(query))));
      const startTransaction = adapter.startTransaction.bind(adapter);
      // A transaction that has waited for a lock must see what the holder wrote.
      adapter.startTransaction = async (isolation = 'READ COMMITTED') =>
        intercept(await startTransaction(isolation), (send, query) => send(withOffsets(query)));
      return adapter;
    },
  };
}

/** The other styles have no offset. PgBouncer carries this setting from one transaction to the next. */
function askForIsoDates(client: pg.ClientBase): unknown {
  return client.query('SET DateStyle = ISO');
}

function intercept<Target extends SqlQueryable>(target: Target, interceptor: Interceptor): Target {
  const [queryRaw, executeRaw] = [target.queryRaw.bind(target), target.executeRaw.bind(target)];
  target.queryRaw = (query) => interceptor(queryRaw, query);
  target.executeRaw = (query) => interceptor(executeRaw, query);
  return target;
}

/** A statement outside a transaction has the session's isolation level, and a strict one refuses it after a race. */
async function retried<Result>(send: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const isConflict = (error as DriverAdapterError).cause?.kind === 'TransactionWriteConflict';
      if (!isConflict || attempt === ATTEMPTS) throw error;
    }
  }
}

function withOffsets({ sql, args, argTypes }: SqlQuery): SqlQuery {
  const textOf = (value: unknown, isTime: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => textOf(item, isTime));
    return value instanceof Date || (isTime && typeof value === 'string') ? new Date(value).toISOString() : value;
  };
  return {
    sql,
    args: args.map((value, index) => textOf(value, argTypes[index]?.scalarType === 'datetime')),
    argTypes: argTypes.map((type) => (type.scalarType === 'datetime' ? { ...type, scalarType: 'string' } : type)),
  };
}

class OffsetReadingClient extends pg.Client {
  override query(config: unknown, ...rest: unknown[]): never {
    const { types } = config as pg.QueryConfig;
    const getTypeParser: pg.CustomTypesConfig['getTypeParser'] = (oid, format): unknown =>
      oid === TIMESTAMPTZ ? readTime : types?.getTypeParser(oid, format);
    const mended = types ? { ...(config as pg.QueryConfig), types: { getTypeParser } } : config;
    return Reflect.apply(super.query.bind(this), this, [mended, ...rest]) as never;
  }
}

function readTime(text: string): string {
  return (pg.types.getTypeParser(TIMESTAMPTZ)(text) as Date).toISOString();
}
