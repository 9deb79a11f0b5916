import { secretSpans } from '../model/redact.ts';
import { mergeSpans, type Span, splice, textOf } from '../text/spans.ts';
import { EditRefused } from './refusals.ts';

/** A note may itself have text that looks like a mark. It is hidden too, so that every mark in a draft is ours. */
const LIKE_A_MARK = /‹redacted(?: \d+)?›?/gi;

/** Hides the secrets of a draft behind numbered marks, and puts them back in what a person typed. */
export class SecretMarks {
  readonly #hidden = new Map<string, { text: string; isSecret: boolean }>();

  /** Returns a part of a file with its secrets hidden. The whole file is scanned, as half a secret is not recognised. */
  async hide(file: string, part: Span): Promise<string> {
    const secrets = await secretSpans(file);
    const lookalikes = Array.from(file.matchAll(LIKE_A_MARK), ({ index, 0: { length } }) => ({
      start: index,
      end: index + length,
    }));
    const marks = mergeSpans([...secrets, ...lookalikes]).flatMap((span) => {
      const [start, end] = [Math.max(span.start, part.start), Math.min(span.end, part.end)];
      if (start >= end) return [];
      const mark = `‹redacted ${this.#hidden.size + 1}›`;
      const isSecret = secrets.some((secret) => secret.start === start && secret.end === end);
      this.#hidden.set(mark, { text: textOf(file, { start, end }), isSecret });
      return { start: start - part.start, end: end - part.start, text: mark };
    });
    return splice(textOf(file, part), marks);
  }

  /** Throws unless the texts together have each mark exactly once, and nothing else that looks like one. */
  async restore(typed: string[]): Promise<string[]> {
    const found = typed.flatMap((text) => text.match(LIKE_A_MARK) ?? []);
    for (const mark of this.#hidden.keys()) {
      const times = found.filter((each) => each === mark).length;
      if (times === 1) continue;
      throw new EditRefused(
        'secret',
        `${mark} stands for a secret, and is ${times === 0 ? 'missing or altered' : 'there more than once'}. Keep it once, exactly as it was. To change or remove the secret, edit the file itself.`,
      );
    }
    const stray = found.find((mark) => !this.#hidden.has(mark));
    if (stray) throw new EditRefused('secret', `${stray} stands for nothing in this note. Remove it.`);
    return Promise.all(typed.map((text) => this.#restoreIn(text)));
  }

  /** A secret that is known by the words before it would, without them, be shown in reports and sent to the model. */
  async #restoreIn(typed: string): Promise<string> {
    const placed: (Span & { mark: string })[] = [];
    let growth = 0;
    const text = typed.replace(LIKE_A_MARK, (mark: string, at: number) => {
      const { text: hidden = '', isSecret } = this.#hidden.get(mark) ?? {};
      if (isSecret) placed.push({ mark, start: at + growth, end: at + growth + hidden.length });
      growth += hidden.length - mark.length;
      return hidden;
    });
    const secrets = placed.length > 0 ? await secretSpans(text) : [];
    const exposed = placed.find((each) => !secrets.some(({ start, end }) => start <= each.start && each.end <= end));
    if (!exposed) return text;
    throw new EditRefused(
      'secret',
      `${exposed.mark} would no longer be recognised as a secret. Keep the words next to it as they were.`,
    );
  }
}
