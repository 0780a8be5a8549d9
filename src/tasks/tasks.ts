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
} from './check-tasks.ts';
import { compareTask } from './compare-task.ts';
import { explainTask } from './explain-task.ts';
import { linesRunTask } from './lines-run-task.ts';
import { maskInputTask } from './mask-input-task.ts';
import { nestedTask } from './nested-task.ts';
import { findSecretsTask, remaskRenderTask, remaskReportTask } from './remask-tasks.ts';
import { renderTask } from './render-task.ts';
import { findSurveysTask, findTargetsTask, searchTask, surveyTask } from './search-tasks.ts';
import {
  packPagesTask,
  readPiecesTask,
  replaceSecretsTask,
  verifySnapshotTask,
  wantedKindsTask,
} from './snapshots/snapshot-tasks.ts';
import { findTracesTask, traceTask } from './trace-tasks.ts';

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
