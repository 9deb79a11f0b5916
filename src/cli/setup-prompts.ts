import { type CommonOptions, cancel, confirm, isCancel, log, outro, select } from '@clack/prompts';
import { CLAUDE_LOGIN } from '../model/access.ts';
import { wrapped } from '../report/setup-text.ts';
import type { Choices } from '../setup/plan.ts';
import type { ModelChoice } from '../setup/user-config.ts';

export interface Offer {
  /** What the flags have settled, which is not asked about. */
  given: Partial<Choices>;
  /** What is in force, and so is chosen by a bare Enter. */
  current: { model: ModelChoice; readCode: boolean; hooks: boolean; schedule: boolean };
  cost: string;
  hasPlugin: boolean;
  hasScheduler: boolean;
  hasKey: boolean;
}

class Cancelled extends Error {}

/** Returns undefined after Ctrl-C or Escape. */
export async function askChoices(offer: Offer, terminal: CommonOptions = {}): Promise<Choices | undefined> {
  const { given, current } = offer;
  const explain = (...texts: string[]): void =>
    log.message(
      texts.flatMap((text) => wrapped(text, Math.min(process.stdout.columns || 80, 100) - 4)),
      terminal,
    );
  const yesOrNo = async (text: string, message: string, initialValue: boolean): Promise<boolean> => {
    explain(text);
    return answered(await confirm({ ...terminal, message, initialValue }));
  };
  const askModel = async (): Promise<ModelChoice> => {
    explain(
      'In a dream, a model reads the notes beside your session transcripts, and corrects what is no longer true. Both are sent to it, with secrets redacted.',
      offer.cost,
    );
    const isOwn = typeof current.model === 'object' && current.model.via !== CLAUDE_LOGIN;
    const options = [
      { value: 'login', label: "My Claude Code login, which counts towards my plan's limits" },
      {
        value: 'key',
        label: `The key in ANTHROPIC_API_KEY, which is ${offer.hasKey ? 'billed, and not stored' : 'not set here'}`,
      },
      ...(isOwn ? [{ value: 'own', label: 'The via command in my config' }] : []),
      { value: 'none', label: 'None: free checks and repairs only, and nothing is sent' },
    ];
    const initialValue = typeof current.model === 'string' ? current.model : isOwn ? 'own' : 'login';
    const answer = answered(await select({ ...terminal, message: 'Which model should dream?', options, initialValue }));
    return answer === 'key' || answer === 'none' ? answer : answer === 'own' ? current.model : { via: CLAUDE_LOGIN };
  };

  try {
    const model = given.model ?? (await askModel());
    const isPaid = model !== 'none';
    const readCode =
      given.readCode ??
      (isPaid &&
        (await yesOrNo(
          'The model can also check notes against the code that they cite. Redacted excerpts of tracked files are then sent too, within the same caps.',
          "Let it read your projects' code?",
          current.readCode,
        )));
    const hooks =
      given.hooks ??
      (offer.hasPlugin ||
        (await yesOrNo(
          `Hooks warn the agent about wrong notes and tell you what changed${isPaid ? ', and start a paid dream when a session ends, at most every 6 hours' : ', at no cost'}. The MCP server lets the agent search its notes and earlier sessions.`,
          'Add the hooks and the MCP server to Claude Code?',
          current.hooks,
        )));
    const schedule =
      given.schedule ??
      (offer.hasScheduler &&
        (await yesOrNo(
          `A timer can dream each memory that changed, once a day, and catches up after sleep. ${isPaid ? 'It spends within the caps.' : 'With no model it only repairs links and the index, at no cost.'} Every change can be undone.`,
          'Dream every day?',
          current.schedule,
        )));
    outro('', terminal);
    return { model, readCode, hooks, schedule };
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel('Stopped. Nothing was changed.', terminal);
    return undefined;
  }
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new Cancelled();
  return answer as Exclude<T, symbol>;
}
