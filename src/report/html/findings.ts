import type { ListedFinding } from '../../actions/findings.ts';
import { byCause } from '../findings.ts';
import { type Content, type Html, html } from './markup.ts';
import { link, list, section } from './parts.ts';
import type { Routes } from './routes.ts';

type Place = Pick<ListedFinding, 'note' | 'line'>;

/** A rule file may lie outside the memory, where no page shows it. */
const OUTSIDE = /^(?:\.\.[\\/]|~?[\\/]|[a-z]:[\\/])/i;

/** Findings with one cause are one row, which opens to show their places. */
export function findingsView(findings: ListedFinding[], routes?: Routes): Content {
  const { causes, single } = byCause(findings);
  const rows = [
    ...causes.map(
      ({ message, findings: own }) =>
        html`<details><summary><bdi>${message}</bdi></summary><p class="detail">${placesView(own, routes)}</p></details>`,
    ),
    ...single.map((finding) => html`<span>${placeView(finding, routes)}: <bdi>${finding.message}</bdi></span>`),
  ];
  return rows.length > 0 && section('Findings', list(rows));
}

export function placesView(places: Place[], routes: Routes | undefined): Content {
  return places.map((place, i) => [i > 0 && ', ', placeView(place, routes)]);
}

export function placeView({ note, line }: Place, routes: Routes | undefined): Html {
  return link(OUTSIDE.test(note) ? undefined : routes?.note(note, line), `${note}:${line}`);
}
