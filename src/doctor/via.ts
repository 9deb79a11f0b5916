import { spawnSync } from 'node:child_process';
import { expandHome, homeOf } from '../namespace/paths.ts';
import type { Diagnoses } from './diagnoses.ts';

const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>])+|\S/gs;
const BEFORE_PROGRAM = /^(?:\w+=|(?:env|exec|-u)$)/;
const IS_PROGRAM = 'case $1 in */*) test -f "$1" && test -x "$1" ;; *) command -v -- "$1" ;; esac';

/** The command is never run, as that could cost money, nor shown, as it could hold a secret. */
export function checkVia(found: Diagnoses, line: string, env: NodeJS.ProcessEnv): void {
  const passes = (...args: string[]): boolean => spawnSync('/bin/sh', args, { env, stdio: 'ignore' }).status === 0;
  const program = programOf(line);
  if (!passes('-n', '-c', '--', line)) {
    found.add('model', 'wrong', 'The via command is not valid shell. Check its quotes in the config.');
  } else if (program === undefined) {
    found.add('model', 'skipped', 'Only running the via command would show its program. Try: memdream run --dry-run');
  } else if (passes('-c', IS_PROGRAM, 'sh', expandHome(program, homeOf(env)))) {
    found.add('model', 'ok', `The via command starts with ${program}, which is installed. It was not run.`);
  } else {
    const message = `The via command starts with ${program}, which was not found or cannot be run. Install it, or give its full path.`;
    found.add('model', 'wrong', message);
  }
}

/** Returns the program that a command line starts, or undefined if only the shell's expansion could tell. */
function programOf(line: string): string | undefined {
  const words: string[] = line.match(WORD) ?? [];
  const at = words.findIndex((word, i) => !BEFORE_PROGRAM.test(word) && words[i - 1] !== '-u');
  const word = words[at];
  if (!word || /^[-#]|[$*?{;&|<>\\=]/.test(word) || /[(`]/.test(words.slice(0, at + 1).join(' '))) return undefined;
  return word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
}
