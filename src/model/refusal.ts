/** A failure that lasts until a person acts, and that every other request with the same key would meet too. */
export interface Refusal {
  cause: string;
  step: string;
}

/** The status does not tell these apart: a spend limit comes as a 400 or a 429, like a bad request or a rate limit. */
const REFUSALS: (Refusal & { pattern: RegExp })[] = [
  {
    pattern: /enforced_spend_limit_reached|monthly API usage threshold/i,
    cause: "The API account has reached its tier's monthly spend cap",
    step: 'Wait until the month ends, or ask for a higher tier in the Claude Console.',
  },
  {
    pattern: /specified (?:\w+ )?(?:API )?(?:usage|spend(?:ing)?) limit/i,
    cause: 'The API account has reached a spend limit that was set for it or its workspace',
    step: 'Raise the limit in the Claude Console, or wait until it resets.',
  },
  {
    pattern:
      /spend[ _](?:limit|cap)[ _](?:reached|exceeded)|(?:reached|hit|exceeded) [\w' ]{0,40}(?:spend(?:ing)?|API usage) (?:limit|cap)/i,
    cause: 'The API account has reached a spend limit',
    step: 'Have the limit raised, or wait until it resets.',
  },
  {
    pattern: /credit balance is/i,
    cause: 'The API account has no credit left',
    step: 'Add credit, then run again.',
  },
  {
    pattern: /organization_on_hold|organization (?:has been|is) (?:disabled|on hold)/i,
    cause: "The key's organization is disabled or on hold",
    step: 'See why in the Claude Console.',
  },
  {
    pattern: /anthropic-workspace-id|\bworkspace(?: \S+)? (?:was |is )?(?:not found|archived)/i,
    cause: 'The API needs to know which workspace the key acts in',
    step: 'Set ANTHROPIC_WORKSPACE_ID to the id (wrkspc_…) of a workspace that the key may use.',
  },
];

/** Recognises a refusal by the API's words and error codes, in a response or in a command's output. */
export function refusalIn(text: string): Refusal | undefined {
  return REFUSALS.find(({ pattern }) => pattern.test(text));
}
