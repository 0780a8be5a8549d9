import type { TaskSet } from '../sandbox/protocol.ts';
import {
  findCasesTask,
  findingsTask,
  listDocumentsTask,
  matchStampsTask,
  nameStampsTask,
  packReportTask,
  runCasesTask,
  runSuitesTask,
  tryBaseTask,
} from './checks/check-tasks.ts';
import { compareTask } from './checks/compare-task.ts';
import { findSurveysTask, findTargetsTask, searchTask, surveyTask } from './checks/search-tasks.ts';
import { findTracesTask, traceTask } from './checks/trace-tasks.ts';
import { maskInputTask } from './mask-input-task.ts';
import { findSecretsTask, remaskRenderTask, remaskReportTask } from './remask-tasks.ts';
import { explainTask } from './renders/explain-task.ts';
import { linesRunTask } from './renders/lines-run-task.ts';
import { nestedTask } from './renders/nested-task.ts';
import { renderTask } from './renders/render-task.ts';
import {
  packPagesTask,
  readPiecesTask,
  replaceSecretsTask,
  verifySnapshotTask,
  wantedKindsTask,
} from './snapshots/snapshot-tasks.ts';

/** Everything that parses, runs or searches users' text. The parent process imports only the type of this. */
export const tasks = {
  render: renderTask,
  explain: explainTask,
  nested: nestedTask,
  linesRun: linesRunTask,
  compare: compareTask,
  maskInput: maskInputTask,
  findSecrets: findSecretsTask,
  remaskRender: remaskRenderTask,
  remaskReport: remaskReportTask,
  findCases: findCasesTask,
  listDocuments: listDocumentsTask,
  runCases: runCasesTask,
  nameStamps: nameStampsTask,
  matchStamps: matchStampsTask,
  tryBase: tryBaseTask,
  findTargets: findTargetsTask,
  search: searchTask,
  findTraces: findTracesTask,
  trace: traceTask,
  findSurveys: findSurveysTask,
  survey: surveyTask,
  runSuites: runSuitesTask,
  findings: findingsTask,
  packReport: packReportTask,
  readPieces: readPiecesTask,
  replaceSecrets: replaceSecretsTask,
  packPages: packPagesTask,
  wantedKinds: wantedKindsTask,
  verifySnapshot: verifySnapshotTask,
} satisfies TaskSet;

export type Tasks = typeof tasks;
