/** A proposal failed verification. The message is sent back to the model, so it must say what to fix. */
export class VerificationError extends Error {
  override readonly name: string = 'VerificationError';
}
