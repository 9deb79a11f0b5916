import { type Document, isMap, isNode, parseDocument, stringify } from 'yaml';
import { type Config, configAt } from '../config/config.ts';
import { readConfigFile } from '../config/file.ts';
import { MemdreamError } from '../errors.ts';
import { DEFAULT_BUDGETS, DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { type Change, type Edit, textOf, usersFile } from './change.ts';
import type { Places } from './places.ts';
import type { Receipt } from './receipt.ts';

export type ModelChoice = { via: string } | 'key' | 'none';

/** What the config is to say. What is undefined stays as it is. */
export interface ConfigChoices {
  model?: ModelChoice | undefined;
  readCode?: boolean | undefined;
}

const HEADER = `# Your memdream config. Every command finds it, from any folder, and so do the hooks and the daily dream.
# Edit it freely: "memdream setup" changes only claudeCode, via, apiKeyFromEnv and repo.

# budget: { dream: ${DEFAULT_SETTINGS.maxCost}, day: ${DEFAULT_BUDGETS.dayBudget}, night: ${DEFAULT_BUDGETS.nightBudget} } # caps in USD: one dream, one memory a day, all of them a day
# schedule: { cron: "0 3 * * *" } # the daily dream starts at the first full hour from then that the machine is on
# apply: ${DEFAULT_SETTINGS.apply} # changes above this level wait for your review; "none" holds them all

`;

/** The config as it would be after these choices. An invalid one is refused. */
export function configAfter(places: Places, choices: ConfigChoices): Config {
  const { text = '' } = editFor(places, choices, {})(textOf(places.config));
  return configAt(places.config, process.cwd(), places.env, text);
}

export function planConfig(places: Places, choices: ConfigChoices, receipt: Receipt): Change[] {
  return usersFile(places.config, editFor(places, choices, receipt.config), { backsUp: true });
}

/** Puts back each line that still reads as `setup` left it. The file goes if nothing of the user's is in it. */
export function planConfigRemoval({ config: path }: Places, receipt: Receipt): Change[] {
  const edit: Edit = (before) => {
    if (before === undefined) return { text: undefined, lines: [] };
    const file = new ConfigText(path, before);
    for (const [key, { wrote, was }] of Object.entries(receipt.config))
      if (key !== 'claudeCode' && file.line(key) === wrote) file.put(key, was);
    const kept = { text: file.text, lines: [...file.lines] };
    const isOurs =
      receipt.config.claudeCode !== undefined && file.line('claudeCode') === receipt.config.claudeCode.wrote;
    if (isOurs) file.put('claudeCode', undefined);
    if (isOurs && file.text === HEADER) return { text: undefined, lines: file.lines };
    // Every command refuses a config that names nothing to dream, and the user's own settings need this one.
    return file.hasNamespaces() ? file : kept;
  };
  return usersFile(path, edit, { backsUp: false });
}

function editFor({ config: path }: Places, { model, readCode }: ConfigChoices, noted: Receipt['config']): Edit {
  return (before) => {
    const file = new ConfigText(path, before ?? HEADER);
    const set = (key: string, value: string | boolean | undefined): void => {
      if (file.value(key) === value) return;
      const [line, earlier] = [file.line(key), noted[key]];
      const wrote =
        value === undefined ? undefined : stringify({ [key]: value }, { lineWidth: 0, blockQuote: false }).trimEnd();
      if (earlier?.wrote !== wrote || !earlier)
        noted[key] = { wrote, was: earlier && earlier.wrote === line ? earlier.was : line };
      file.put(key, wrote);
    };
    if (file.line('claudeCode') === undefined) set('claudeCode', true);
    if (model !== undefined) {
      set('via', typeof model === 'object' ? model.via : undefined);
      set('apiKeyFromEnv', model === 'key' || undefined);
    }
    if (readCode) set('repo', 'auto');
    else if (readCode === false && /^(?:auto|true|yes|on)$/i.test(String(file.value('repo')))) set('repo', undefined);
    return file;
  };
}

/** YAML whose top-level keys are edited line by line, so that the user's comments and layout stay. */
class ConfigText {
  text: string;
  readonly lines: string[] = [];
  readonly #path: string;

  constructor(path: string, text: string) {
    this.#path = path;
    this.text = text;
    // The reader names the line of the fault.
    if (this.#document().errors.length > 0) readConfigFile(path, text);
  }

  value(key: string): unknown {
    return this.#document().get(key);
  }

  hasNamespaces(): boolean {
    const namespaces = this.value('namespaces');
    return isMap(namespaces) && namespaces.items.length > 0;
  }

  /** The key and its value as they are written, with a comment that follows them on the line. */
  line(key: string): string | undefined {
    const span = this.#span(key);
    return span && this.text.slice(span.start, span.end);
  }

  put(key: string, line: string | undefined): void {
    const [{ text }, span] = [this, this.#span(key)];
    const newline = /\r\n?/.exec(text)?.[0] ?? '\n';
    if (span) {
      const [above, below] = [text.slice(0, span.start), text.slice(span.end)];
      if (line !== undefined) this.text = above + line + below;
      else this.text = below ? above + below.replace(/^\r?\n?/, '') : above.replace(/\r?\n?$/, '');
    } else if (line !== undefined) this.text += /[^\r\n]$/.test(text) ? newline + line : line + newline;
    if (span) this.lines.push(`- ${key}`);
    if (line !== undefined) this.lines.push(`+ ${line}`);
    if (this.#document().errors.length > 0) throw this.#refusal();
  }

  /** Lone CRs and no-break spaces are read as the config's reader reads them, and no offset moves. */
  #document(): Document.Parsed {
    return parseDocument(this.text.replace(/\r(?!\n)/g, '\n').replaceAll('\u00a0', ' '));
  }

  #span(key: string): { start: number; end: number } | undefined {
    const { contents, errors } = this.#document();
    if (errors.length > 0 || (isMap(contents) && contents.flow)) throw this.#refusal();
    const pair = isMap(contents) ? contents.items.find((each) => String(each.key) === key) : undefined;
    if (!pair || !isNode(pair.key)) return undefined;
    const last = this.text.slice(0, (pair.value ?? pair.key).range[1]).trimEnd().length;
    return { start: pair.key.range[0], end: last + this.text.slice(last).search(/[\r\n]|$/) };
  }

  #refusal(): MemdreamError {
    return new MemdreamError(
      `${this.#path} was left as it is, because setup can edit only one YAML document with each key at the start of a line. Write it in that form.`,
    );
  }
}
