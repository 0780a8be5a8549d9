import { parsePackage } from '../../engine/packages.ts';
import { isLoopback } from '../http.ts';
import { DOCKER_HUB } from './docker-credentials.ts';

export interface OciReference {
  readonly registry: URL;
  readonly repository: string;
  /** A digest, a tag, a range of versions, or nothing. */
  readonly version: string;
}

/** Where Crossplane 1.15 to 1.19 look for a package that names no registry. Crossplane 2 has no default. */
const DEFAULT_REGISTRY = 'xpkg.upbound.io';
const NAME = /^(?:(localhost|[\w.-]+:\d+|[\w-]+\.[\w.-]+)\/)?([a-z\d][a-z\d._-]*(?:\/[a-z\d][a-z\d._-]*)*)$/;

export const isDigest = (version: string): boolean => /^sha(256|512):[\da-f]+$/.test(version);
export const isTag = (version: string): boolean => /^\w[\w.-]{0,127}$/.test(version);

/** Reads a Crossplane package reference, or KCL's `oci://` address, which may give its version as a query. */
export function parseOciReference(source: string): OciReference {
  const [reference = '', search] = source.replace(/^oci:\/\//, '').split('?');
  const query = new URLSearchParams(search);
  const { name, versions } = parsePackage(reference);
  const [, host = DEFAULT_REGISTRY, repository] = NAME.exec(name) ?? [];
  if (repository === undefined || !URL.canParse(`https://${host}`))
    throw new Error('that is no valid name of a package');
  const unknown = [...query.keys()].find((key) => key !== 'tag' && key !== 'digest');
  if (unknown !== undefined) throw new Error(`the option "${unknown}" is not supported`);

  const isHub = /^(index\.)?docker\.io$/.test(host);
  const secure = new URL(`https://${isHub ? DOCKER_HUB : host}`);
  return {
    registry: isLoopback(secure) ? new URL(`http://${host}`) : secure,
    repository: isHub && !repository.includes('/') ? `library/${repository}` : repository,
    version: query.get('digest') ?? query.get('tag') ?? versions.at(-1) ?? '',
  };
}
