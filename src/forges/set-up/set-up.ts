export const SUBJECTS = ['clone', 'api', 'statuses', 'comments', 'approvals', 'webhook', 'merges'] as const;
export const STATES = ['ok', 'warning', 'failed'] as const;

/** What a test of the connection says of one thing. `warning` is for what could not be tested, or is left to do. */
export interface ConnectionFinding {
  readonly subject: (typeof SUBJECTS)[number];
  readonly state: (typeof STATES)[number];
  readonly detail: string;
}

/** What an admin needs of a forge before the first check. */
export interface SetUp {
  /** The events that the webhook needs, as the forge's own page names them. */
  readonly eventLabels: readonly string[];
  /** It changes nothing on the forge. If the API does not show the repository, that is the only finding. */
  test(webhookUrl: string): Promise<ConnectionFinding[]>;
  /** Gives why it could not, or else nothing. A webhook with the same address is replaced, since its secret is unknown. */
  registerWebhook(url: string): Promise<string | undefined>;
}
