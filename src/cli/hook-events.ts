import { relative, resolve, sep } from 'node:path';
import { HookDreams } from '../agent/hook-dreams.ts';
import type { HookInput } from '../agent/hook-input.ts';
import { takeNews } from '../agent/hook-news.ts';
import type { HookPlace } from '../agent/hook-place.ts';
import { readWarning, startWarning, stillApplies } from '../agent/hook-warnings.ts';
import { isWithin, realOfRecorded } from '../namespace/paths.ts';
import { safe } from '../report/terminal.ts';
import { type Bulletin, currentBulletin } from '../store/bulletin.ts';
import type { HookCall } from './hook-call.ts';

interface Said {
  forAgent?: string | undefined;
  forPerson?: string | undefined;
}

export async function atStart(input: HookInput, call: HookCall): Promise<Said> {
  const found = await bulletinFor(call, call.guessPlace());
  if (!found || !call.speaksFor(input, found.memory)) return {};
  const { bulletin, memory, place } = found;
  const warnings = bulletin.warnings.filter((warning) => stillApplies(warning, bulletin, memory));
  const standing = new Set(warnings);
  const edited = new Set(bulletin.warnings.flatMap((warning) => (standing.has(warning) ? [] : warning.path)));
  const waiting = bulletin.waiting.filter(({ note }) => !edited.has(note));

  const dir = place.path('dir');
  const trouble = bulletin.isPaused ? undefined : await new HookDreams({ dir }).takeTrouble();
  const lines = takeNews({ ...bulletin, waiting }, dir, (name) => call.command(name));
  if (trouble) {
    lines.push(`memdream did not finish its last dream. ${safe(trouble)} To dream by hand: ${call.command('run')}`);
  }
  const forAgent = startWarning(warnings, found);
  await call.keepFresh(found, [...edited]);
  return { forAgent, forPerson: lines.join('\n') };
}

export async function afterRead(input: HookInput, call: HookCall): Promise<Said> {
  const guess = call.guessPlace();
  if (input.file === undefined || guess === 'none') return {};
  const file = realOfRecorded(resolve(input.cwd ?? '.', input.file));
  if (!/\.md$/i.test(file) || (guess !== 'unsure' && !isWithin(file, guess.memory))) {
    // The agent reads code far more often than notes, so a commit is usually noticed before a note is opened.
    if (guess !== 'unsure') await call.keepFresh(guess);
    return {};
  }
  const found = await bulletinFor(call, guess, file);
  if (!found) return {};
  const { bulletin, memory } = found;
  const path = relative(memory, file).replaceAll(sep, '/');
  const warning = bulletin.warnings.find((each) => each.path === path);
  const applies = warning !== undefined && stillApplies(warning, bulletin, memory);
  const forAgent = applies && call.speaksFor(input, memory) ? readWarning(warning, found) : undefined;
  await call.keepFresh(found, warning && !applies ? [path] : []);
  return { forAgent };
}

/** Only a memory with no current bulletin, or one that is hard to find, loads the rest of memdream. */
async function bulletinFor(
  call: HookCall,
  guess: ReturnType<HookCall['guessPlace']>,
  file?: string,
): Promise<(HookPlace & { bulletin: Bulletin }) | undefined> {
  if (guess === 'none') return undefined;
  const bulletin = guess !== 'unsure' && currentBulletin(guess.place);
  return bulletin ? { ...guess, bulletin } : (await import('./hook-session.ts')).openBulletin(call, file);
}
