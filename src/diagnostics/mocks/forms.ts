import { isList, type Json } from '../../manifests/json.ts';
import { MANY_PARTS } from '../absent.ts';
import type { MadeUp } from './made-up.ts';

/** Gives another value to try in place of a made-up one, or nothing if it has none that suits the field. */
export type Form = (madeUp: MadeUp) => Json | undefined;

const UUID = '0a1b2c3d-4e5f-4a6b-8c7d-0a1b2c3d4e5f';
const ISSUER = 'oidc.eks.eu-west-1.amazonaws.com/id/0A1B2C3D4E5F';

/** What providers report. None is empty or zero, since code takes that for a value that is yet to come. */
const REALISTIC = [
  'abc123',
  'vpc-0a1b2c3d4e5f67890',
  '2',
  '443',
  '123456789012',
  `arn:aws:iam::123456789012:oidc-provider/${ISSUER}`,
  `https://${ISSUER}`,
  'projects/example/locations/europe-west1/keyRings/example/cryptoKeys/example',
  `/subscriptions/${UUID}/resourceGroups/example/providers/Microsoft.Network/virtualNetworks/example/subnets/example`,
  UUID,
  'example.abc123.eu-west-1.rds.amazonaws.com:5432',
  'example@example.iam.gserviceaccount.com',
  '10.0.0.1',
  '10.0.0.0/16',
  '2001:db8::/56',
  '1.30.2',
  '2024-01-01T00:00:00Z',
  '{"key":"value"}',
  '["value"]',
  Buffer.from('example').toString('base64'),
];

const longerList: Form = ({ value }) => (isList(value) ? Array.from({ length: 6 }, () => value).flat() : undefined);
const withManyParts: Form = ({ value }) => (typeof value === 'string' ? `${value}/${MANY_PARTS}` : undefined);

/** The same shape with every letter and digit changed, which shows where a value ends up. */
export const scrambled: Form = ({ value }) => {
  if (typeof value === 'number') return value + 1;
  const next = (character: string): string => ((Number.parseInt(character, 36) + 1) % 36).toString(36);
  return typeof value === 'string' ? value.replaceAll(/[a-z\d]/gi, next) : undefined;
};

/** Some providers count their ids, as GitLab's does. */
export const numericId: Form = ({ field, isUntyped }) => (isUntyped && field.at(-1) === 'id' ? 4711 : undefined);

/** The forms to try, in order. `hints` are values that the failing code or schema seems to expect. */
export function formsToTry(hints: readonly string[]): Form[] {
  return [...[...new Set([...REALISTIC, ...hints])].map(formOf), withManyParts, longerList, numericId];
}

function formOf(text: string): Form {
  return ({ field, value }) => {
    if (typeof value === 'number') return /^[1-9]\d*$/.test(text) ? Number(text) : undefined;
    if (typeof value !== 'string') return undefined;
    // No provider reports an ARN that is not one, or JSON as an id.
    const name = String(field.at(-1));
    const suits = /^arn$|Arn$/.test(name) ? text.startsWith('arn:') : name !== 'id' || !/^[[{]/.test(text);
    return suits ? text : undefined;
  };
}
