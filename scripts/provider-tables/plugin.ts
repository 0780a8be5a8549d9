import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Client, credentials, type ServiceError } from '@grpc/grpc-js';
import { addExtension, Packr } from 'msgpackr';
import { type Json, type JsonObject, valueAt } from '../../src/manifests/json.ts';
import type { Offline } from './offline.ts';
import { applied, completed, type Node, readBlock } from './terraform-schema.ts';
import { encode, Message } from './wire.ts';

const HANDSHAKE = {
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5',
};
const QUIET = { TF_LOG: 'off', TF_LOG_SDK: 'off', TF_LOG_PROVIDER: 'off' };
const THRIFTY = { GOMAXPROCS: '1', GOGC: '400', GOMEMLIMIT: '2GiB' };
const PLAN_MILLISECONDS = 10_000;
const START_MILLISECONDS = 300_000;

// Extension 0 is an unknown value, which msgpackr reads as `undefined`. Extension 12 is one with bounds.
addExtension({ type: 12, unpack: () => undefined });
const msgpack = new Packr({ useRecords: false, variableMapSize: true, int64AsType: 'number' });
const dynamicValue = (value: Json): Buffer => encode(msgpack.pack(value));

export interface Complaint {
  /** Names of fields, without list indexes. */
  readonly path: readonly string[];
  readonly text: string;
}

export interface Plan {
  readonly state: JsonObject;
  /** The fields that force a replacement, as dotted names without list indexes. */
  readonly replacing: readonly string[];
}

/** A Terraform provider, spoken to in version 5 of the plugin protocol. It is started again whenever it crashes. */
export class Plugin {
  /** Why the last plan could not be had. */
  lastError = '';
  readonly #binary: string;
  readonly #offline: Offline;
  readonly #schemas = new Map<string, Message>();
  #settings: Node | undefined;
  #running: { process: ChildProcess; client: Client } | undefined;

  constructor(binary: string, offline: Offline) {
    this.#binary = binary;
    this.#offline = offline;
  }

  async start(): Promise<void> {
    this.stop();
    const env = { ...HANDSHAKE, ...QUIET, ...THRIFTY, ...this.#offline.environment };
    const process = spawn(this.#binary, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const [greeting] = await once(process.stdout, 'data', { signal: AbortSignal.timeout(START_MILLISECONDS) });
    const options = { 'grpc.max_receive_message_length': -1, 'grpc.enable_http_proxy': 0 };
    const client = new Client(`unix:${String(greeting).split('|')[3]}`, credentials.createInsecure(), options);
    this.#running = { process, client };
    if (this.#settings === undefined) {
      const schemas = await this.#call('GetSchema', encode(), START_MILLISECONDS);
      for (const entry of schemas.messages(2)) this.#schemas.set(entry.text(1), entry);
      this.#settings = readBlock(schemas.message(1).message(2));
    }
    const settings = dynamicValue(completed(this.#settings, this.#offline.configuration));
    const [complaint] = complaintsIn(await this.#call('Configure', encode('1.5.5', settings), START_MILLISECONDS), 1);
    if (complaint) throw new Error(`The provider refuses its configuration: ${complaint.text}`);
  }

  stop(): void {
    this.#running?.client.close();
    this.#running?.process.kill('SIGKILL');
  }

  schemaOf(type: string): Node | undefined {
    const entry = this.#schemas.get(type);
    return entry && readBlock(entry.message(2).message(2));
  }

  async validate(type: string, schema: Node, config: JsonObject): Promise<Complaint[]> {
    const reply = await this.#ask('ValidateResourceTypeConfig', encode(type, dynamicValue(completed(schema, config))));
    return reply ? complaintsIn(reply, 1) : [];
  }

  /** With no `prior` state, it plans a creation. Gives nothing if the provider fails. */
  async plan(type: string, schema: Node, prior: JsonObject | null, config: JsonObject): Promise<Plan | undefined> {
    const values = [prior, completed(schema, config, prior), completed(schema, config)];
    const reply = await this.#ask('PlanResourceChange', encode(type, ...values.map(dynamicValue)));
    if (reply === undefined) return undefined;
    this.lastError = complaintsIn(reply, 4)[0]?.text ?? '';
    if (this.lastError !== '') return undefined;
    const state = applied(schema, msgpack.unpack(reply.message(1).bytes(1)) as Json) as JsonObject;
    return {
      state: valueAt(state, 'id') === null ? { ...state, id: 'id' } : state,
      replacing: reply.messages(2).map((path) => namesIn(path).join('.')),
    };
  }

  async #ask(method: string, request: Buffer): Promise<Message | undefined> {
    try {
      return await this.#call(method, request, PLAN_MILLISECONDS);
    } catch (error) {
      this.lastError = `It crashed or hung: ${(error as ServiceError).details}`;
      await this.start();
      return undefined;
    }
  }

  #call(method: string, request: Buffer, milliseconds: number): Promise<Message> {
    return new Promise((resolve, reject) => {
      this.#running?.client.makeUnaryRequest(
        `/tfplugin5.Provider/${method}`,
        (bytes: Buffer) => bytes,
        (bytes) => new Message(bytes),
        request,
        { deadline: Date.now() + milliseconds },
        (error, reply) => (reply ? resolve(reply) : reject(error)),
      );
    });
  }
}

function complaintsIn(reply: Message, field: number): Complaint[] {
  const errors = reply.messages(field).filter((diagnostic) => diagnostic.number(1) === 1);
  return errors.map((error) => ({ path: namesIn(error.message(4)), text: `${error.text(2)} ${error.text(3)}` }));
}

const namesIn = (path: Message): string[] => path.messages(1).flatMap((step) => step.text(1) || []);
