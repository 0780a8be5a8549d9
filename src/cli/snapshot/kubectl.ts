import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { groupOf, type TypeRef, versionOf } from '../../manifests/kubernetes.ts';
import { exportText } from '../../tasks/snapshots/export-text.ts';

export class KubectlError extends Error {
  override readonly name = 'KubectlError';

  get isForbidden(): boolean {
    return this.message.includes('(Forbidden)');
  }
}

/** The user's own kubectl, with their login. It only ever reads. */
export class Kubectl {
  readonly #context: string;

  constructor(context: string) {
    this.#context = context;
  }

  /** The kinds that can be listed, in their preferred versions. */
  async servedKinds(): Promise<TypeRef[]> {
    let table = '';
    try {
      for await (const chunk of this.#run(['api-resources', '--verbs=list', '--no-headers'])) table += chunk;
    } catch (error) {
      // It lists the rest and then fails if one extension, such as the metrics server, is down.
      if (table.trim() === '') throw error;
    }
    const rows = table.matchAll(/(\S+) +(?:true|false) +(\w+)[ \r]*$/gm);
    return [...rows].map(([, apiVersion = '', kind = '']) => ({ apiVersion, kind }));
  }

  /** The objects of a type in all namespaces, as JSON. Throws a `KubectlError`. */
  list({ apiVersion, kind }: TypeRef, filter: readonly string[] = []): AsyncIterable<string> {
    const resource = `${kind}.${versionOf(apiVersion)}.${groupOf(apiVersion)}`;
    return this.#run(['get', resource, '--all-namespaces', '--output=json', '--show-managed-fields', ...filter]);
  }

  async *#run(args: readonly string[]): AsyncGenerator<string> {
    const child = spawn('kubectl', [`--context=${this.#context}`, ...args], { stdio: ['inherit', 'pipe', 'pipe'] });
    await once(child, 'spawn').catch((cause: unknown) => {
      throw new Error('cannot run kubectl. Install it, or put it on the PATH', { cause });
    });
    const [closed, complaints] = [once(child, 'close'), text(child.stderr)];
    try {
      yield* exportText("kubectl's output", child.stdout);
      await closed;
      const reason = (await complaints).trim().split('\n').at(-1);
      if (child.exitCode !== 0) throw new KubectlError(`kubectl ${args.slice(0, 2).join(' ')} failed: ${reason}`);
    } finally {
      child.kill();
    }
  }
}
