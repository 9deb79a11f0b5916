import type { ListedFinding } from '../../actions/findings.ts';
import { byCause } from '../findings.ts';
import { type Content, type Html, html } from './markup.ts';
import { link, list, section } from './parts.ts';
import type { Routes } from './routes.ts';

/** Findings with one cause are one row, which opens to show their places. */
export function findingsView(findings: ListedFinding[], routes?: Routes): Content {
  const { causes, single } = byCause(findings);
  const place = ({ note, line }: ListedFinding): Html => link(routes?.note(note), `${note}:${line}`);
  const rows = [
    ...causes.map(
      ({ message, findings: own }) =>
        html`<details><summary><bdi>${message}</bdi></summary><p class="detail">${own.map((each, i) => [i > 0 && ', ', place(each)])}</p></details>`,
    ),
    ...single.map((finding) => html`<span>${place(finding)}: <bdi>${finding.message}</bdi></span>`),
  ];
  return rows.length > 0 && section('Findings', list(rows));
}
