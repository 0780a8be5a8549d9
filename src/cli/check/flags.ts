export const EXIT_CODES = { passed: 0, failed: 1, 'could-not-run': 2, 'needs-approval': 3 } as const;

export const FORMATS = ['text', 'json', 'markdown', 'junit', 'sarif'] as const;
export type Format = (typeof FORMATS)[number];

export interface ReportFile {
  readonly format: Format;
  readonly file: string;
}

export interface CheckFlags {
  /** False for `--no-base`. */
  readonly base?: string | false;
  readonly format: Format;
  readonly report?: readonly ReportFile[];
  readonly approve?: readonly string[];
  readonly list?: boolean;
  readonly update?: boolean;
  readonly verify?: boolean;
  readonly verbose?: boolean;
  readonly with?: readonly string[];
  readonly snapshot?: readonly string[];
  readonly hooks?: boolean;
  readonly offline?: boolean;
  readonly runFunctions?: boolean;
  readonly server?: string;
  readonly project?: string;
  readonly baseCommit?: string;
  readonly commit?: string;
  readonly branch?: string;
  readonly pullRequest?: string;
  readonly fromFork?: boolean;
}
