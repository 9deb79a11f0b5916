import { type Fact, factsIn } from './facts.ts';

const PROGRAM =
  '(?:sudo|curl|wget|npx|npm|pnpm|yarn|bunx?|pip[x3]?|uvx?|python3?|node|brew|apt(?:-get)?|docker|bash|sh|chmod|rm|cargo|git)';
/** A command in prose has no clear end, so only its first three words are taken. */
const IN_PROSE = new RegExp(String.raw`\b${PROGRAM}(?: +[\w-]+){1,2}`, 'g');
/** Code that starts with a well-known program or a script, or has an option, a pipe or a substitution. */
const IN_CODE = new RegExp(String.raw`^(?:${PROGRAM} |[.~]?/\S+ )|\S +--?[a-z]|\|\s*[a-z]|&&|[$<]\(`, 'm');

/** The commands and URLs in a text: the things that an agent may run or open because its note says so. */
export function commandsIn(text: string): Fact[] {
  return [
    ...factsIn(text).filter((fact) => fact.kind === 'url' || (fact.kind === 'code' && IN_CODE.test(fact.text))),
    ...(text.match(IN_PROSE) ?? []).map((words): Fact => ({ kind: 'code', text: words })),
  ];
}

/** Whether a text gives a command that feeds a download or a pipe to an interpreter. */
export function runsRemoteCode(text: string): boolean {
  return /\|\s*(?:sudo +)?(?:(?:ba|z|da)?sh|python3?|node|perl|ruby|iex)\b|[$<]\((?:curl|wget)\b/.test(text);
}
