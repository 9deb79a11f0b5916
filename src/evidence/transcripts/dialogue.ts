// Tells a side file, which is passed over, from a log whose speech could not be read, which is reported.
import { readRange } from './bytes.ts';
import { isJsonDocument, isText } from './file-names.ts';
import { plainText } from './formats/content.ts';
import { asObject, UNKNOWN_ROLE } from './formats/format.ts';
import { messageReader, START, type Transcript } from './transcript.ts';

const BYTES_TO_JUDGE = 2 ** 18;
const [HUMAN, AGENT] = ['user|human|customer', 'assistant|ai|agent|bot|model|gpt|gemini'];
const TEXT = /"(?:content|text|message|parts|body|value|utterance)"\s*:/i;
/** JSON holds dialogue if it matches every pattern of one of these lists. */
const SIGNS_OF_DIALOGUE = [
  [new RegExp(`"role"\\s*:\\s*"\\s*(?:${HUMAN}|${AGENT})\\s*"|"(?:speaker|sender)"\\s*:`, 'i'), TEXT],
  [/"\w+"\s*:\s*"(?:user|human)(?:[_.]?message)?"/i, /"message"\s*:/i],
  [new RegExp(`:\\s*"(?:${HUMAN})"`, 'i'), new RegExp(`:\\s*"(?:${AGENT})"`, 'i'), TEXT],
  [/"(?:user|human|prompt)"\s*:\s*"/i, /"(?:assistant|bot|response|completion)"\s*:\s*"/i],
  [/"(?:chat_)?messages"\s*:\s*\[\s*\{/i, TEXT],
  [/^(?:user|human): /im],
];
/** A line that opens with a role's name, in whatever markup. Text in which both recur is a dialogue. */
const ROLE_LINES = [`${HUMAN}|you|me`, `${AGENT}|claude|chatgpt|codex|copilot|cursor`].map(
  (names) => new RegExp(`^[^\\p{L}\\r\\n-]{0,30}(?:${names})(?: said)?[*_ ]*(?:[:(\\[]|$)`, 'gimu'),
);

/** Judges a file in no known format by its beginning. */
export function looksLikeDialogue(path: string): boolean {
  const raw = readRange(path, 0, BYTES_TO_JUDGE).toString();
  // UTF-16 has a zero byte beside each ASCII letter.
  const head = raw.replaceAll('\0', '');
  if (!isText(path)) return holdsMessage(head) || (head !== raw && /\.jsonl$/i.test(path));
  const prose = head.replace(/^```[\s\S]*?^```/gm, '');
  if (ROLE_LINES.every((pattern) => (prose.match(pattern)?.length ?? 0) >= 2)) return true;
  const labels = prose.match(/^(?:\[[^\]\n]{1,40}\] )?\p{L}{1,20}: /gmu) ?? [];
  const names = labels.map((label) => label.replace(/^\[.*\] /, ''));
  return head !== raw || new Set(names.filter((name, i) => names.indexOf(name) < i)).size >= 2;
}

/**
 * Examines a log that gives no turn. `held` counts its records that look like messages, and `lost` gives the skip
 * reason of each one that was not set aside on purpose or reported already. Returns undefined at the first turn.
 */
export function unheardIn(transcript: Transcript): { held: number; lost: string[] } | undefined {
  const read = messageReader(transcript, START);
  const unheard = { held: 0, lost: [] as string[] };
  for (const record of transcript.records(START)) {
    const messages = read(record);
    if (typeof messages !== 'string' && messages.some(({ parts }) => parts.length > 0)) return undefined;
    const reason = typeof messages === 'string' ? messages : 'no text';
    if (reason !== UNKNOWN_ROLE && !holdsMessage(JSON.stringify(record.value ?? ''))) continue;
    unheard.held++;
    const text = plainText(asObject(asObject(record.value)?.message)?.content);
    if (reason !== UNKNOWN_ROLE && text === '') unheard.lost.push(reason);
  }
  return unheard;
}

/** Whether a JSON document of dialogue breaks off after `offset`, where its last whole record ends. */
export function isCutShort({ path, size }: Transcript, offset: number): boolean {
  if (offset >= size || !isJsonDocument(path)) return false;
  return (
    /\S/.test(readRange(path, offset, Math.min(size, offset + BYTES_TO_JUDGE)).toString()) && looksLikeDialogue(path)
  );
}

function holdsMessage(json: string): boolean {
  return SIGNS_OF_DIALOGUE.some((patterns) => patterns.every((pattern) => pattern.test(json)));
}
