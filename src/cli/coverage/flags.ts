export const FORMATS = ['text', 'json', 'lcov'] as const;

export interface CoverageFlags {
  readonly format: (typeof FORMATS)[number];
  readonly write?: string;
  readonly verbose?: boolean;
  readonly offline?: boolean;
  readonly runFunctions?: boolean;
}
