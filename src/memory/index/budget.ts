export interface IndexSize {
  lines: number;
  bytes: number;
}

/** What Claude Code loads at the start of a session. The rest is dropped without a word. */
export const INDEX_BUDGET: IndexSize = { lines: 200, bytes: 25_000 };

/** An index that must shrink goes to 80% of the budget, so that tomorrow's entries load too. */
export const INDEX_TARGET: IndexSize = { lines: INDEX_BUDGET.lines * 0.8, bytes: INDEX_BUDGET.bytes * 0.8 };

export function measure(text: string): IndexSize {
  const lines = text.split('\n');
  return { lines: lines.length - (lines.at(-1) === '' ? 1 : 0), bytes: Buffer.byteLength(text) };
}

export function fits(text: string, limit: IndexSize): boolean {
  const { lines, bytes } = measure(text);
  return lines <= limit.lines && bytes <= limit.bytes;
}

export function describeSize({ lines, bytes }: IndexSize): string {
  return `${lines.toLocaleString('en-US')} ${lines === 1 ? 'line' : 'lines'} and ${bytes.toLocaleString('en-US')} bytes`;
}
