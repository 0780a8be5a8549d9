/** A function gave no response, which says nothing about the Composition. The message says what to do. */
export class EndpointError extends Error {
  override readonly name: string = 'EndpointError';
  readonly predicate: string;

  constructor(endpoint: string, predicate: string, options?: ErrorOptions) {
    super(`the function at ${endpoint} ${predicate}`, options);
    this.predicate = predicate;
  }
}
