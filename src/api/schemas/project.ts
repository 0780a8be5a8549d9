import { Type } from 'typebox';
import { FORGE_KINDS } from '../../forges/forge.ts';
import { described, exactly, Id, named, nullable, oneOf, shaped, Time } from './common.ts';

/** Each may do all that the ones before it may. */
export const MEMBER_ROLES = ['read', 'submit', 'approve', 'admin'] as const;
/** `snapshot` is for a job in a cluster. It includes no other role, and only `admin` includes it. */
export const ROLES = ['snapshot', ...MEMBER_ROLES] as const;
export type Role = (typeof ROLES)[number];

export const ProjectName = shaped(
  '^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$',
  'up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit',
);
export const ProjectParams = Type.Object({ name: Type.String() });
export const ProjectChoice = Type.String({ description: "A project's name. A project's token needs none." });

/** One line of a person's text. */
export const line = (description: string, maxLength = 255): Type.TString =>
  shaped('^\\P{Cc}+$', 'one line of text', { maxLength, description });

const repositoryFields = {
  forge: oneOf(...FORGE_KINDS),
  slug: line('Such as `platform/compositions`.'),
  cloneUrl: line('An https, http or file address with no credentials.', 2000),
  apiUrl: line('The root of the REST API.', 2000),
  folder: Type.Optional(line('The folder to check, if not the whole repository.', 1024)),
  statusName: Type.Optional(line('The name of the commit status, `crosscheck` by default.', 100)),
};

const secret = (description: string): Type.TOptional<Type.TString> =>
  Type.Optional(Type.String({ maxLength: 4096, description }));

const AppId = line("The App's id, or its client id.", 100);

export const RepositorySettings = exactly({
  ...repositoryFields,
  // What is left out is worked out from `cloneUrl`.
  forge: Type.Optional(repositoryFields.forge),
  slug: Type.Optional(repositoryFields.slug),
  apiUrl: Type.Optional(repositoryFields.apiUrl),
  token: secret('For fetching, statuses and comments. It is never shown. Without it, the stored one is kept.'),
  app: Type.Optional(
    described(
      'A GitHub App that is installed on the repository, in place of `token`.',
      exactly({
        id: Type.Union([AppId, Type.Integer()]),
        privateKey: secret('PEM. It is never shown. Without it, the stored one is kept.'),
      }),
    ),
  ),
  webhookSecret: secret('It is never shown. Without it, the stored one is kept, or one is generated.'),
});

export const projectSettings = {
  defaultBranch: Type.Optional(nullable(line('For uploaded checks. Without it, `main` or `master`.'))),
  retentionDays: Type.Optional(
    nullable(
      Type.Integer({ minimum: 1, maximum: 36_500, description: 'Older history is deleted. Without it, none is.' }),
    ),
  ),
  forbidSelfApproval: Type.Optional(
    Type.Boolean({
      description: 'Only a writer of the repository who neither opened nor pushed a change may approve it.',
    }),
  ),
};

export const Project = named(
  'Project',
  Type.Object({
    name: Type.String(),
    createdAt: Time,
    repository: Type.Optional(Type.Object({ ...repositoryFields, app: Type.Optional(Type.Object({ id: AppId })) })),
    ...projectSettings,
  }),
);

export const Token = named(
  'Token',
  Type.Object({
    id: Id,
    name: Type.String(),
    role: oneOf(...ROLES),
    createdAt: Time,
    revokedAt: Type.Optional(Time),
    token: Type.Optional(Type.String({ description: 'The secret. Only the reply that creates it has it.' })),
  }),
);

export const ClusterName = Type.String({
  pattern: '^\\P{Cc}*$',
  maxLength: 200,
  description: 'The name of a cluster. It is empty for a snapshot that was given none.',
});

export const Snapshot = named(
  'Snapshot',
  Type.Object({
    id: Id,
    cluster: ClusterName,
    createdAt: Time,
    takenAt: Time,
    objects: Type.Integer(),
    sender: nullable(
      Type.String({ description: 'The name of the token or person. Null if an earlier release stored it.' }),
    ),
  }),
);
