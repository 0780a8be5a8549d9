import { Type } from 'typebox';
import { Id, mapOf, named, nullable, oneOf, Time } from './common.ts';
import { MEMBER_ROLES, ROLES } from './project.ts';

export const Me = named(
  'Me',
  Type.Object({
    name: Type.String({ description: 'As approvals and other records have it.' }),
    role: Type.Union([oneOf(...ROLES), Type.Null()]),
    project: nullable(
      Type.String({ description: "A token's own. Null for the service's admin token, and for a person." }),
    ),
    person: Type.Optional(
      Type.Object(
        {
          subject: Type.String(),
          email: Type.Optional(Type.String({ description: 'Only if the provider has verified it.' })),
          groups: Type.Array(Type.String()),
          isServiceAdmin: Type.Boolean(),
          roles: mapOf(oneOf(...ROLES), "By the project's name. `role` is the strongest, or null if there is none."),
        },
        { description: 'For someone who has signed in.' },
      ),
    ),
  }),
);

export const MemberRole = oneOf(...MEMBER_ROLES);

export const Member = named(
  'Member',
  Type.Object({
    id: Id,
    who: Type.String({ description: '`email:ADDRESS`, `group:NAME` or `subject:ID`.' }),
    issuer: Type.Optional(Type.String({ description: 'For a subject: the provider that it belongs to.' })),
    role: oneOf(...ROLES),
    givenBy: Type.String(),
    createdAt: Time,
  }),
);

/** What the pages ask before they show anything. */
export interface SignInState {
  /** Null if the service has no provider. */
  readonly signInUrl: string | null;
  /** Tells one signed-in person from another. */
  readonly caller: string | null;
}

export type SignInFailure = 'unreachable' | 'expired' | 'denied' | 'refused';
