import { Type } from 'typebox';
import type { Json } from '../../manifests/json.ts';
import { named, oneOf } from './common.ts';
import { ofFieldChange, ofResourceChange } from './comparison.ts';

const share = {
  xrs: Type.Optional(Type.Integer({ description: "How many of the group's XRs have it, if not all." })),
  case: Type.Optional(Type.String({ description: 'One that has it just as it is shown, if not all do.' })),
};

const GroupField = named(
  'GroupField',
  Type.Object(
    {
      ...ofFieldChange,
      ...share,
      variants: Type.Optional(Type.Array(Type.Object({ ...ofFieldChange, ...share }))),
      moreVariants: Type.Optional(Type.Integer()),
    },
    { description: 'With the values that most XRs have. `variants` are the next most common.' },
  ),
);

const GroupChange = named(
  'GroupChange',
  Type.Object({
    ...ofResourceChange,
    ...share,
    fields: Type.Array(GroupField),
    otherKeys: Type.Optional(Type.Integer({ description: 'How many more keys it happens to in the same way.' })),
    shownAs: Type.Optional(
      Type.String({
        description: 'For a resource that several XRs gain or lose: the one whose content is in `fields`.',
      }),
    ),
    differences: Type.Optional(
      Type.Array(GroupField, {
        description: 'For one that existing XRs gain: the first few fields that differ between them.',
      }),
    ),
  }),
);

const Cause = named(
  'Cause',
  Type.Object(
    {
      file: Type.String(),
      line: Type.Integer({
        description: 'In the head. For lines that are only removed, the one that now stands there.',
      }),
      isFileRemoved: Type.Optional(Type.Literal(true)),
      diff: Type.Array(Type.String(), { description: 'The first few, each after a `-` or `+`, and the line above.' }),
      reads: Type.Optional(
        Type.Array(
          Type.Object({
            path: Type.String(),
            values: Type.Array(Type.Unsafe<Json>({})),
            moreValues: Type.Optional(Type.Integer()),
          }),
          { description: 'The fields that they read, with the values that its XRs have most often.' },
        ),
      ),
    },
    { description: 'Changed lines with no unchanged one between them.' },
  ),
);

export const ofCaused = {
  causes: Type.Optional(Type.Array(Cause, { description: 'In a check: the changed lines that bring it about.' })),
  moreCauses: Type.Optional(Type.Integer()),
  areCausesUnsure: Type.Optional(
    Type.Literal(true, { description: 'The causes are only the edits in what its XRs read.' }),
  ),
};

export const Group = named(
  'Group',
  Type.Object(
    {
      fingerprint: Type.String(),
      reason: oneOf(
        'change',
        'destructive',
        'protected',
        'removed',
        'migration',
        'unknown-effect',
        'existing-xr',
        'generated',
        'unread',
        'rules',
        'warning',
      ),
      summary: Type.String(),
      destructive: Type.Boolean(),
      gate: oneOf('pass', 'needs-approval', 'fail'),
      approved: Type.Boolean(),
      cases: Type.Array(Type.String()),
      changes: Type.Array(GroupChange, { description: 'Each kind of change once.' }),
      composite: Type.Array(GroupField, { description: 'Changes to the XRs themselves.' }),
      ...ofCaused,
    },
    { description: 'What the same edits do to some cases, or one reason for approval.' },
  ),
);
