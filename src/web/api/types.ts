import type { Static } from 'typebox';
import type * as check from '../../api/schemas/check.ts';
import type * as connection from '../../api/schemas/connection.ts';
import type * as people from '../../api/schemas/people.ts';
import type * as project from '../../api/schemas/project.ts';
import type * as render from '../../api/schemas/render.ts';

export type { Cause, Caused, GroupChange, GroupField, Verdict } from '../../check/report.ts';
export type { Diagnostic } from '../../diagnostics/diagnostic.ts';
export type { FieldChange, ResourceChange } from '../../diff/change.ts';
export type { Json, JsonObject } from '../../manifests/json.ts';
export type { Explanation, FieldWrite, ResourceEffect, StepExplanation } from '../../render/explain/explanation.ts';

export type JobStatus = Static<typeof render.JobStatus>;
export type Render = Static<typeof render.Render>;
export type RenderInput = Static<typeof render.RenderInput>;
export type RenderResult = NonNullable<Render['result']>;
export type FileCoverage = Static<typeof render.FileCoverage>;
export type NestedRender = Static<typeof render.NestedRender>;

export type Me = Static<typeof people.Me>;
export type Member = Static<typeof people.Member>;
export type SignInState = people.SignInState;
export type SignInFailure = people.SignInFailure;
export type Project = Static<typeof project.Project>;
export type Repository = NonNullable<Project['repository']>;
export type RepositorySettings = Static<typeof project.RepositorySettings>;
export type Token = Static<typeof project.Token>;
export type Snapshot = Static<typeof project.Snapshot>;
export type ConnectionTest = Static<typeof connection.ConnectionTest>;
export type WebhookRegistration = Static<typeof connection.WebhookRegistration>;
export type Check = Static<typeof check.Check>;
export type CheckSummary = Static<typeof check.CheckSummary>;
export type Group = NonNullable<Check['groups']>[number];
export type Approval = Static<typeof check.Approval>;
export type Case = Static<typeof check.Case>;
export type CaseHeading = Static<typeof check.CaseHeading>;
export type Findings = Static<typeof check.Findings>;
export type TimelineEntry = Static<typeof check.TimelineEntry>;
