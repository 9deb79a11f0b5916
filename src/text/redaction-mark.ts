/** Replaces a secret. Text that contains this mark is never written to a note. */
export const REDACTED = '‹redacted›';
