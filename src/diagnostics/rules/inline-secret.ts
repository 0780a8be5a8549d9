import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { inlineSecrets } from '../../providers/sensitive.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateResource } from '../resources.ts';

/** Upjet replaces each of Terraform's sensitive arguments with a reference to a Secret. A CRD would show that by itself. */
export function* inlineSecret({ resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  for (const [key, { desired, schema, provider }] of resources) {
    if (schema || !provider?.facts) continue;
    for (const [path] of inlineSecrets(desired, provider.facts)) {
      yield {
        code: 'inline-secret',
        severity: 'warning',
        message: `"${lastPass.prefix + key}" sets ${formatFieldPath(path)}, which its provider takes only from a Secret.`,
        fix: `Put the value in a Secret, and name that in ${path.at(-1)}SecretRef.`,
        ...locateResource(lastPass, key, path),
      };
    }
  }
}
