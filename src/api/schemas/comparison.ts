import { Type } from 'typebox';
import type { Json } from '../../manifests/json.ts';
import { described, Id, named, oneOf, Time } from './common.ts';

export const ofFieldChange = {
  path: Type.String(),
  before: Type.Optional(Type.Unsafe<Json>({ description: 'Absent when the field is new.' })),
  after: Type.Optional(Type.Unsafe<Json>({ description: 'Absent when the field is gone.' })),
  lines: Type.Optional(
    Type.Array(Type.String(), { description: 'For text: the lines that differ, in unified format.' }),
  ),
  maskedItems: Type.Optional(
    Type.Object(
      { before: Type.Array(Type.Integer()), after: Type.Array(Type.Integer()) },
      { description: 'For a list: the places of the items that differ only in a masked secret.' },
    ),
  ),
};

export const FieldChange = named('FieldChange', Type.Object(ofFieldChange));

const counterpartFields = {
  case: Type.Optional(Type.String({ description: 'The id of its case, if that is another.' })),
  resource: Type.String(),
  apiVersion: Type.String(),
  kind: Type.String(),
  adoption: described(
    'Whether the new object manages the real resource of the old.',
    oneOf('certain', 'possible', 'none'),
  ),
};

export const ofResourceChange = {
  resource: Type.String({ description: "The resource's name in the pipeline." }),
  apiVersion: Type.String(),
  kind: Type.String(),
  action: oneOf('create', 'update', 'delete', 'abandon'),
  destructive: Type.Boolean(),
  replacing: Type.Optional(
    Type.Array(Type.String(), {
      description: 'For an update or an adoption: the fields that force a replacement, which the provider refuses.',
    }),
  ),
  unlessSame: Type.Optional(
    Type.Boolean({ description: 'No replacement is needed if the real resource has these values already.' }),
  ),
  isUncovered: Type.Optional(
    Type.Boolean({ description: 'For an update: it is not known which fields of its kind force a replacement.' }),
  ),
  mayExist: Type.Optional(
    Type.Boolean({
      description: 'For a creation: the base could not be run, so the XR may have the resource already.',
    }),
  ),
  wraps: Type.Optional(
    Type.Object(
      { apiVersion: Type.String(), kind: Type.String() },
      { description: 'For the deletion of an Object of provider-kubernetes: what it manages.' },
    ),
  ),
  stake: Type.Optional(
    Type.Enum(['order', 'protection', 'no-data'], {
      description:
        'It is a Usage that orders deletions, one that protects a resource, or an object that holds no data. A protecting Usage that only gets another key is not `destructive`.',
    }),
  ),
  reason: Type.Optional(Type.String()),
  fields: Type.Array(FieldChange),
  predecessor: Type.Optional(
    Type.Object(
      { ...counterpartFields, fields: Type.Array(FieldChange) },
      { description: 'For a creation: the object whose place it takes, and the fields in which the two differ.' },
    ),
  ),
  successor: Type.Optional(
    Type.Object(counterpartFields, {
      description: 'For a deletion or an abandonment: the object that takes its place.',
    }),
  ),
};

export const ResourceChange = named('ResourceChange', Type.Object(ofResourceChange));

export const Comparison = named(
  'Comparison',
  Type.Object({
    id: Id,
    base: Id,
    head: Id,
    createdAt: Time,
    changes: Type.Array(ResourceChange),
    composite: Type.Array(FieldChange, { description: 'Changes to the XR itself.' }),
  }),
);
