import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { isDatabase } from '../evidence/transcripts/session-database.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import { type Paint, paintFor, safe, safeLines } from '../report/terminal.ts';
import { inform, print } from './output.ts';
import type { Format } from './report-commands.ts';

export interface OutputFlags {
  json?: boolean;
  format?: Format;
  output?: string;
}

type Renderings = Record<Exclude<Format, 'json'>, (paint: Paint) => string | Promise<string>>;

const BY_EXTENSION: Record<string, Format> = { '.json': 'json', '.md': 'markdown', '.html': 'html', '.htm': 'html' };

/** Where a report goes, and in which format. */
export class ReportOutput {
  readonly #file: string | undefined;
  readonly #format: Format;

  constructor({ json, format, output }: OutputFlags) {
    this.#file = output === '-' ? undefined : output;
    this.#format = json ? 'json' : (format ?? BY_EXTENSION[extname(output ?? '').toLowerCase()] ?? 'text');
  }

  /** Refuses an output path in the memory, where it would become a note, or where it could overwrite a transcript. */
  keepOutOf({ memory, transcripts }: Namespace): void {
    if (this.#file === undefined) return;
    const typed = resolve(this.#file);
    const real = realIfExists(join(realIfExists(dirname(typed)), basename(typed)));
    // A database of sessions can lie outside every source, so none is overwritten.
    if (isDatabase(real.replace(/-wal$/, '')) && existsSync(real))
      throw new MemdreamError(`${this.#file} is a database. Give --output another path.`);
    const isLog =
      /\.(?:(?:jsonl?|ndjson)(?:\.(?:reset|deleted)\..+)?|gz|zst)$/i.test(real) &&
      transcripts.some((source) => isWithin(real, realIfExists(source)));
    const place = isLog ? 'among the transcripts' : 'inside the memory';
    if (isWithin(real, memory) || isLog)
      throw new MemdreamError(`${this.#file} is ${place}. Give --output another path.`);
  }

  async write(data: unknown, renderings: Renderings): Promise<void> {
    const [file, format] = [this.#file, this.#format];
    const paint = file === undefined ? paintFor(process.stdout, process.env) : paintFor({}, {});
    const content =
      format === 'json' ? `${safeLines(JSON.stringify(data, null, 2))}\n` : await renderings[format](paint);
    if (file === undefined) return print(false, data, () => content);
    try {
      // The report quotes the memory, so it is as private as the state.
      writeFileSync(file, content, { mode: 0o600 });
    } catch (error) {
      throw new MemdreamError(`Could not write ${file} (${errorCode(error)}). Check the path given to --output.`);
    }
    inform(`Wrote ${safe(file)}.`);
  }
}
