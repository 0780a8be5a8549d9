import { Type } from 'typebox';
import { AnyObject, described, exactly, Id, mapOf, named, oneOf, Time } from './common.ts';

import { ofCaused } from './group.ts';

export const JobStatus = oneOf('queued', 'running', 'succeeded', 'failed');

export const XrChoice = Type.String({
  description: '`Kind/name` or `Kind/namespace/name`: the XR or claim to render, where there are several.',
});

export const RenderInput = named(
  'RenderInput',
  exactly({
    files: mapOf(Type.String(), 'The text of each file, by its path. Documents are told apart by kind.'),
    xr: Type.Optional(XrChoice),
    context: Type.Optional(described("The first step's context.", AnyObject)),
  }),
);

export const Diagnostic = named(
  'Diagnostic',
  Type.Object({
    code: Type.String(),
    severity: oneOf('error', 'warning'),
    message: Type.String(),
    fix: Type.Optional(Type.String()),
    file: Type.Optional(Type.String()),
    line: Type.Optional(Type.Integer()),
    column: Type.Optional(Type.Integer()),
    preexisting: Type.Optional(Type.Boolean({ description: 'In a check: the base has it too.' })),
    touched: Type.Optional(
      Type.Enum(['line', 'file'], {
        description: 'For a warning in a check: the change edits its line, or else its file.',
      }),
    ),
    excerpt: Type.Optional(Type.String({ description: 'The numbered source lines around the location.' })),
    ...ofCaused,
  }),
);

const Event = Type.Object({
  severity: oneOf('Normal', 'Warning'),
  reason: Type.String(),
  message: Type.String(),
  reachesClaim: Type.Optional(Type.Boolean()),
});

const RenderResult = named(
  'RenderResult',
  Type.Object({
    composite: AnyObject,
    resources: mapOf(AnyObject, 'The composed resources, by their names in the pipeline.'),
    deleted: Type.Array(Type.String(), { description: 'The keys of observed resources that Crossplane deletes.' }),
    events: Type.Array(Event),
    context: Type.Optional(AnyObject),
    connectionDetails: Type.Optional(mapOf(Type.String(), 'Every value is masked.')),
  }),
);

const Subject = Type.Object(
  {
    apiVersion: Type.String(),
    kind: Type.String(),
    namespace: Type.Optional(Type.String()),
    name: Type.String(),
    composition: Type.String(),
  },
  { description: 'What was rendered. Absent until the input has been read, or if it could not be.' },
);

export const Render = named(
  'Render',
  Type.Object({
    id: Id,
    project: Type.Optional(Type.String()),
    status: JobStatus,
    createdAt: Time,
    startedAt: Type.Optional(Time),
    finishedAt: Type.Optional(Time),
    subject: Type.Optional(Subject),
    error: Type.Optional(Type.String({ description: 'Why it failed, led by the file and line if there is one.' })),
    counts: Type.Optional(
      Type.Object(
        { errors: Type.Integer(), warnings: Type.Integer() },
        { description: 'In a summary: its diagnostics.' },
      ),
    ),
    diagnostics: Type.Optional(Type.Array(Diagnostic, { description: 'Left out of summaries.' })),
    result: Type.Optional(RenderResult),
  }),
);

export const NestedRender = named(
  'NestedRender',
  Type.Object({
    resource: Type.String({ description: 'The key of the nested XR. Inside another it is `outer/inner`.' }),
    diagnostics: Type.Array(Diagnostic),
    result: Type.Optional(RenderResult),
  }),
);

export const FileCoverage = named(
  'FileCoverage',
  Type.Object({
    file: Type.String(),
    ran: Type.Array(Type.Integer(), { description: 'The lines of templates, KCL and patches that ran.' }),
    missed: Type.Array(Type.Integer(), { description: 'Those that did not.' }),
  }),
);

export const Trace = named(
  'Trace',
  Type.Object({
    steps: Type.Array(
      Type.Object({
        step: Type.String(),
        function: Type.String(),
        status: oneOf('ran', 'skipped', 'failed'),
        runner: Type.Optional(described('The built-in and its upstream version, or the endpoint.', AnyObject)),
        calls: Type.Array(AnyObject, { description: 'What each call required.' }),
        response: Type.Optional(described('The last RunFunctionResponse.', AnyObject)),
        notes: Type.Array(AnyObject),
      }),
    ),
  }),
);
