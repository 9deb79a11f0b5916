import { posix } from 'node:path';
import type { Staleness } from '../../actions/staleness.ts';
import { normaliseName } from '../../memory/catalog.ts';
import { withoutExtension } from '../../memory/note.ts';
import { groupBy } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import { placesView } from './findings.ts';
import { type Content, html } from './markup.ts';
import { list, section } from './parts.ts';
import type { Routes } from './routes.ts';

type DeadLink = Staleness['deadLinks'][number];

/** A dead link's message is the link as it was written, then what is wrong with it. */
const MESSAGE = /^(?:\[\[(?<name>.*?)\]\]|\((?<path>.*?)\)) (?<fault>(?:leads|names|is) .*)$/s;

/** One row for each target, because one new note or one new name mends all of its links. The most wanted is first. */
export function deadLinksView({ deadLinks }: Staleness, routes?: Routes): Content {
  const groups = groupBy(deadLinks.map(withTarget), ({ target, fault }) =>
    [normaliseName(withoutExtension(target)), fault].join('\n'),
  );
  const rows = [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map(
      (links) =>
        html`<div><p><b><bdi>${links[0]?.target}</bdi></b> <bdi>${links[0]?.fault}</bdi></p>
<p class="detail">${count(links.length, 'link')}: ${placesView(links, routes)}</p></div>`,
    );
  return rows.length > 0 && section('Dead links', list(rows));
}

function withTarget(link: DeadLink): DeadLink & { target: string; fault: string } {
  const { name = '', path, fault = link.message } = MESSAGE.exec(link.message)?.groups ?? {};
  const address =
    path === undefined ? name : path.replace(/^[^#]+/, (file) => posix.join(posix.dirname(link.note), file));
  return { ...link, fault, target: fault.startsWith('names') ? address : address.replace(/#.*/s, '') };
}
