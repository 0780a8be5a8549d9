import { isValidUtf8, toBytes, toText } from '../../languages/go/bytes.ts';
import { GoError } from '../../languages/go/errors.ts';
import { fromYaml } from '../../languages/gotemplate/library/yaml-values.ts';

const PREFIX = 'error converting YAML to JSON: yaml:';
const MAX_EXCERPT_BYTES = 80;

interface PlacedMessage {
  readonly message: string;
  /** The part of the message that says where the error is, which may be empty. */
  readonly place: string;
}

/**
 * Adds the document and the offending line to a YAML error, as upstream does. It takes the document's start to be the
 * next `---` for each object decoded, so it is off where the output does not open with one, or has empty documents.
 */
export function withContext(message: string, text: string, decodedObjects: number): PlacedMessage {
  const [, relativeLine, problem = ''] = new RegExp(`^${PREFIX} line (\\d+):(.*)`, 's').exec(message) ?? [];
  if (relativeLine === undefined) return { message, place: '' };
  const lines = text.split('\n');
  const separators = lines.flatMap((line, index) => (index > 0 && line.trim() === '---' ? [index + 1] : []));
  const absoluteLine = (separators[decodedObjects] ?? separators.at(-1) ?? 1) + Number(relativeLine);
  const line = lines[absoluteLine - 1];
  if (line === undefined) return { message, place: ` line ${relativeLine}:` };

  const bytes = toBytes(line.trim());
  const excerpt = toText(bytes.length > MAX_EXCERPT_BYTES ? `${bytes.slice(0, MAX_EXCERPT_BYTES)}...` : bytes);
  const place = ` line ${absoluteLine} (document ${decodedObjects + 1}, line ${relativeLine}) near: '${excerpt}':`;
  return { message: `${PREFIX}${place} ${problem.trim()}`, place };
}

/** YAML's complaint about output that is not UTF-8, such as text that `trunc` has cut inside a character. */
export function encodingProblemOf(bytes: string): string | undefined {
  try {
    // Go's two YAML libraries word this alike.
    if (!isValidUtf8(bytes)) fromYaml(bytes);
    return undefined;
  } catch (error) {
    if (error instanceof GoError) return error.message.replace('yaml:', PREFIX);
    throw error;
  }
}
