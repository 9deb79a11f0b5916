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
type Targeted = DeadLink & { file: string; heading: string; fault: string };

/** One row for each target, because one new note or one new name mends all of its links. The most wanted is first. */
export function deadLinksView({ deadLinks }: Staleness, routes?: Routes): Content {
  const groups = groupBy(deadLinks.map(withTarget), ({ file, fault }) =>
    [normaliseName(withoutExtension(file)), fault].join('\n'),
  );
  const rows = [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((links) => {
      const [{ file, fault }] = links as [Targeted];
      const headings = links.every(({ heading }) => heading) ? [...new Set(links.map(({ heading }) => heading))] : [];
      return html`<div><p><b><bdi>${file}${headings.join(', ')}</bdi></b> <bdi>${fault}</bdi></p>
<p class="detail">${count(links.length, 'link')}: ${placesView(links, routes)}</p></div>`;
    });
  return rows.length > 0 && section('Dead links', list(rows));
}

/** `about` is the link as it was written, `[[name]]` or `(path)`, and opens the message. */
function withTarget(link: DeadLink): Targeted {
  const { about = '', note, message } = link;
  const isWiki = about.startsWith('[[');
  const [name = '', heading = ''] = (isWiki ? about.slice(2, -2) : about.slice(1, -1)).split(/(#.*)/s);
  const file = isWiki || !name ? name : posix.join(posix.dirname(note), name);
  return { ...link, file, heading, fault: message.slice(about.length).trimStart() };
}
