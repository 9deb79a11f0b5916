import { type Note, withoutExtension } from '../memory/note.ts';
import type { Splice } from '../text/spans.ts';

const SECTION = /(^## (?:(?!^## )[\s\S])*^From: )(.*)\s*/gm;
/** Separates sources. A semicolon inside a title, which is in parentheses, does not count. */
const SEPARATOR = /; (?![^(]*\))/;

/** Removes from a topic the sections that came only from this episode, and the episode's name from shared sections. */
export function withoutEpisode(topic: Note, episode: string): Splice[] {
  if (!topic.text.includes('\nFrom: ')) return [];
  const isEpisode = (source: string): boolean =>
    `${source.replace(/\\(.)/g, '$1').trim()} (`.startsWith(`${withoutExtension(episode)} (`);
  return [...topic.text.matchAll(SECTION)].flatMap(({ 0: section, 1: head = '', 2: list = '', index }) => {
    const sources = list.split(SEPARATOR);
    const others = sources.filter((source) => !isEpisode(source));
    if (others.length === sources.length) return [];
    if (others.length === 0) return { start: index, end: index + section.length, text: '' };
    return { start: index + head.length, end: index + head.length + list.length, text: others.join('; ') };
  });
}
