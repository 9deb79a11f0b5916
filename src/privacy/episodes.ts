import { type Note, withoutExtension } from '../memory/note.ts';
import { readOutline } from '../memory/outline.ts';
import type { Span, Splice } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';

/** What the state remembers of the folds into one topic. */
export interface FoldHistory {
  /** The paths of the notes that the topic took in. */
  sources: string[];
  /** The text that the episode had, if its runs have not expired. */
  text: string;
}

/** A `From:` line. Its span includes the blank lines after it, and `list` is the span of the names. */
interface SourceLine extends Span {
  list: Span;
  names: string[];
}

const SOURCE_LINE = /^( {0,3}From:[ \t]+)(\S.*?)[ \t]*$(?:\s*\n)?/gim;
/** Separates sources. A semicolon inside a title, which is in parentheses, does not count. */
const SEPARATOR = /; (?![^(]*\))/;
const HEADING = /^ {0,3}#{1,6}\s/;

/** Removes from a topic the sections that came only from this episode, and the episode's name from shared sections. */
export function withoutEpisode(topic: Note, episode: string, history: FoldHistory): Splice[] {
  const wasFolded = history.sources.includes(episode);
  const lines = sourceLinesIn(topic.text).filter(
    ({ names }) => !wasFolded || names.some((name) => history.sources.some((path) => isNameOf(path, name))),
  );
  if (!wasFolded && !lines.some(({ names }) => names.some((name) => isNameOf(episode, name)))) return [];
  const sections = sectionsOf(topic, lines, wasFolded);
  const closing = new Set(sections.map(({ sources }) => sources.at(-1)?.names.join()));

  return sections.flatMap(({ start, end, sources }) => {
    if (sources.length === 0)
      return wasFolded && isAllFrom(history.text, topic.text.slice(start, end)) ? { start, end, text: '' } : [];
    // An earlier line is only text, unless it closes no other section: then someone removed the heading after it.
    const real = sources.filter((line) => line === sources.at(-1) || (wasFolded && !closing.has(line.names.join())));
    return real.flatMap((line, i) => {
      const others = line.names.filter((name) => !isNameOf(episode, name));
      if (others.length === line.names.length) return [];
      if (others.length > 0) return { ...line.list, text: others.join('; ') };
      return { start: real[i - 1]?.end ?? start, end: Math.min(line.end, end), text: '' };
    });
  });
}

function sourceLinesIn(text: string): SourceLine[] {
  return Array.from(text.matchAll(SOURCE_LINE), ({ 0: line, 1: label = '', 2: list = '', index }) => ({
    start: index,
    end: index + line.length,
    list: { start: index + label.length, end: index + label.length + list.length },
    names: list.split(SEPARATOR),
  }));
}

function isNameOf(path: string, source: string): boolean {
  const name = `${source.replace(/\\(.)/g, '$1').trim()} (`;
  return [path, withoutExtension(path)].some((each) => name.startsWith(`${each} (`));
}

/**
 * Splits a topic at its second-level headings, and gives each section the source lines that are not in code. An episode
 * may have left a fence open, so parsing starts afresh where a line of known sources is followed by a heading.
 */
function sectionsOf({ text }: Note, lines: SourceLine[], areKnown: boolean): (Span & { sources: SourceLine[] })[] {
  const seams = lines.filter(({ end }) => areKnown && (end === text.length || text.startsWith('## ', end)));
  const cuts = [0, ...seams.map(({ end }) => end)];
  return cuts.flatMap((from, i) => {
    const to = cuts[i + 1] ?? text.length;
    const { headings, literals } = readOutline(text.slice(from, to), 0);
    const isCode = (line: SourceLine): boolean =>
      literals.some(({ start, end }) => from + start <= line.start && line.start < from + end) && !seams.includes(line);
    const starts = headings
      .map(({ start, depth }) => ({ depth, start: text.lastIndexOf('\n', from + start) + 1 }))
      .filter(({ start, depth }) => depth <= 2 && HEADING.test(text.slice(start, start + 8)));
    return starts.flatMap(({ start, depth }, k) => {
      const end = starts[k + 1]?.start ?? to;
      const sources = lines.filter((line) => start <= line.start && line.start < end && !isCode(line));
      return depth === 2 ? { start, end, sources } : [];
    });
  });
}

/** A section that lost its source line is the episode's if it says nothing else. */
function isAllFrom(episode: string, section: string): boolean {
  const own = new Set(episode.split('\n').map(oneLine));
  const lines = section.split('\n').filter((line) => line.trim() !== '' && !HEADING.test(line));
  return lines.length > 0 && lines.every((line) => own.has(oneLine(line)));
}
