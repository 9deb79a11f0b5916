import type { Config } from '../config/config.ts';
import type { Forecast } from '../fleet/estimate-all.ts';
import { CLAUDE_LOGIN } from '../model/access.ts';
import type { Change } from '../setup/change.ts';
import type { Standing } from '../setup/claude-code.ts';
import type { Step } from '../setup/plan.ts';
import type { Surveyed } from '../setup/survey.ts';
import { groupBy } from '../text/lists.ts';
import { clip, count, shellWord, usd } from '../text/wording.ts';
import { columns, joined, type Paint, safe, shortPath } from './terminal.ts';

const MAX = { memories: 8, findings: 3 };
const DONE = { create: 'Created', change: 'Changed', delete: 'Deleted', run: 'Ran' };
const PARTS = {
  config: 'the config',
  launcher: 'the launcher',
  hooks: 'the hooks',
  server: 'the MCP server',
  timer: 'the timer',
};

export function surveyLines(memories: Surveyed[], paint: Paint, width: number): string[] {
  if (memories.length === 0) return ['Claude Code has no memory here yet. Each one that it starts will be picked up.'];
  const rows = memories
    .slice(0, MAX.memories)
    .map(({ name, notes, findings, error }): [string, string] => [
      name,
      error ?? `${count(notes, 'note')}, ${findings.length === 0 ? 'no findings' : count(findings.length, 'finding')}`,
    ]);
  const [worst] = memories;
  const examples = Array.from(groupBy(worst?.findings ?? [], ({ rule }) => rule).values(), (alike) => alike.slice(0, 1))
    .flat()
    .slice(0, MAX.findings)
    .map(({ note, line, message }) => `  ${safe(clip(`${note}:${line}  ${message}`, width))}`);
  return [
    paint.bold(`Found ${count(memories.length, 'memory folder')}`),
    ...columns(rows).map((row) => `  ${row}`),
    ...(memories.length > rows.length ? [`  and ${memories.length - rows.length} more`] : []),
    ...(worst && examples.length > 0
      ? [
          '',
          `In ${safe(worst.name)}, for example:`,
          ...examples,
          `To see them all: memdream check ${safe(shellWord(worst.target))}`,
        ]
      : []),
  ];
}

export function costText(cost: Forecast, { defaults, claudeCode = defaults, nightBudget }: Config): string {
  const first =
    cost.cost > 0
      ? `Reading what is there now costs about ${usd(cost.cost)} at API prices; later dreams read only what is new.`
      : 'Each dream reads only what is new.';
  return `${first} The caps are ${usd(claudeCode.maxCost)} a dream, ${usd(claudeCode.dayBudget)} a day for one memory, and ${usd(nightBudget)} a day for all.`;
}

/** A file of memdream's own is shown in full only in a dry run. */
export function stepLines(steps: Step[], dryRun: boolean, paint: Paint): string[] {
  const linesOf = ({ action, target, lines, backup }: Change, part: Step['part']): string[] => {
    const isShown = dryRun || (part !== 'launcher' && (part !== 'timer' || target === 'crontab'));
    const copy = backup ? paint.dim(` (backup: ${safe(shortPath(backup))})`) : '';
    return [
      `${dryRun ? `Would ${action}` : DONE[action]} ${safe(shortPath(target))}${copy}`,
      ...(part === 'launcher' && action !== 'delete'
        ? [paint.dim('    the script by which the hooks, the server and the timer start memdream')]
        : []),
      ...(isShown ? lines.map((line) => paint.dim(`    ${safe(line)}`)) : []),
    ];
  };
  const lines = steps.flatMap(({ part, changes, problem }) => [
    ...changes.flatMap((change) => linesOf(change, part)),
    ...(problem ? [`${paint.red(`Not done, ${PARTS[part]}:`)} ${safe(problem)}`] : []),
  ]);
  return lines.length > 0 ? lines : ['Nothing needs to change.'];
}

/** What is in force once `setup` is done. */
export interface Outlook {
  config: Config;
  /** Undefined unless a model is chosen. */
  cost: Forecast | undefined;
  standing: Standing | undefined;
  hasHooks: boolean;
  hasKey: boolean;
  /** Undefined if there is no timer. */
  nextDaily: Date | undefined;
}

export function outlookSentences({ config, cost, standing, hasHooks, hasKey, nextDaily }: Outlook): string[] {
  const { via, repo, model } = config.claudeCode ?? config.defaults;
  const payer = via === CLAUDE_LOGIN ? 'your Claude Code login' : via ? 'your via command' : 'ANTHROPIC_API_KEY';
  const isHooked = (hasHooks || standing?.hasPlugin) && !standing?.hooksAreOff;
  const when = nextDaily
    ?.toLocaleString('en-GB', { weekday: 'long', hour: '2-digit', minute: '2-digit' })
    .replace(/,? /, ' at ');
  const sentences = [
    !config.claudeCode &&
      `${shortPath(config.path)} turns claudeCode off, so only the namespaces that it lists are dreamed.`,
    cost
      ? `Dreams ask ${model} through ${payer}. It is sent your notes and transcripts, with secrets redacted${repo ? ', and excerpts of the code that the notes cite' : '. Nothing is sent from your repositories'}. ${costText(cost, config)}`
      : 'No model is chosen, so nothing is sent or spent by itself, even if a key is set. memdream finds dead references and repairs links and the index, but it cannot correct a fact. To choose a model, run memdream setup again.',
    cost &&
      !via &&
      joined(
        [
          !hasKey && 'That key is not set here.',
          'The key is stored nowhere, so a dream can use it only if Claude Code or the timer has it in its environment. You are told when one had none.',
        ],
        ' ',
      ),
    standing?.hasPlugin && 'The memdream plugin is on and brings its own hooks and MCP server, so none were added.',
    standing?.hooksAreOff && 'Your settings have disableAllHooks, so no hook runs until you take that out.',
    standing?.byHand.length &&
      `Your own memdream hook for ${standing.byHand.join(' and ')} stays as it is, and gets no second one.`,
    !cost &&
      standing?.byHand.includes('SessionEnd') &&
      'That hook still spends a key that it finds in its environment.',
    isHooked &&
      `From your next Claude Code session, the agent is warned when it opens a note that is known to be wrong, and you hear what the last dream changed.${cost ? ' A dream starts when a session ends, at most every 6 hours.' : ''}`,
    when &&
      `The next daily dream is on ${when}, or within an hour after the machine wakes. "memdream log" shows what a dream changed, and "memdream undo" takes it back.`,
    cost && !when && !isHooked && 'Nothing dreams by itself.',
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}

/** Breaks a sentence into lines, for a terminal that would break it inside words. */
export function wrapped(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}
