/** The page that a form is on. An action leads back to it. */
export interface Origin {
  back: string;
  /** Differs each time a page is shown, so that a form which is sent twice can be told from a new decision. */
  once: string;
  /** The position of the item in the page's queue. */
  at?: number | undefined;
}

type Action = 'accept' | 'reject' | 'still-true' | 'archive' | 'edit' | 'undo' | 'dream';

/** Where a namespace's pages and actions are. A view that is given none is a report, with no links and no buttons. */
export class Routes {
  readonly name: string;
  readonly namespace: string;
  readonly #origin: Origin | undefined;

  constructor(name: string, origin?: Origin) {
    this.name = name;
    this.namespace = `/namespaces/${segment(name)}`;
    this.#origin = origin;
  }

  /** The routes for the item at this position of a queue. */
  at(position: number | undefined): Routes {
    return new Routes(this.name, this.#origin && { ...this.#origin, at: position });
  }

  get queue(): string {
    return `${this.namespace}/queue`;
  }

  get progress(): string {
    return `${this.namespace}/dream`;
  }

  note(path: string, line?: number): string {
    return `${this.namespace}/note?${new URLSearchParams({ path })}${line ? `#line-${line}` : ''}`;
  }

  /** The URL of a run (`3`), or of one of its changes (`3.2`). */
  run(id: number | string): string {
    const [run, change] = String(id).split('.');
    return `${this.namespace}/runs/${run}${change ? `#change-${id}` : ''}`;
  }

  editor(id: string): string {
    return `${this.namespace}/edit/${segment(id)}${queryOf({ ...this.#origin, once: undefined })}`;
  }

  action(verb: Action, id?: number | string): string {
    return `${this.namespace}/${verb}${id === undefined ? '' : `/${segment(String(id))}`}${queryOf({ ...this.#origin })}`;
  }
}

/** A query string with its question mark, or nothing if no field has a value. */
export function queryOf(fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given as [string, string][])}` : '';
}

function segment(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}
