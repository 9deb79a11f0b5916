/** Stands where a secret was. Text that holds it is never written to a note. */
export const REDACTED = '‹redacted›';
