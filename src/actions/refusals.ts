import { MemdreamError } from '../errors.ts';

/** The very decision that was asked for has been carried out already, as after a double click. */
export class AlreadyDone extends MemdreamError {
  /** The run that carried it out. */
  readonly run: number;

  constructor(message: string, run: number) {
    super(message);
    this.run = run;
  }
}

/**
 * - `changed`: the note or its index line is no longer as the draft showed it. A new draft has the present text.
 * - `secret`: the mark of a secret was altered, removed or repeated.
 * - `malformed`: the text could not be read back as this note, or as its index line.
 */
export type EditFault = 'empty' | 'too-large' | 'changed' | 'secret' | 'malformed';

/** An edit was not saved, and nothing was changed. Show the message beside what was typed. */
export class EditRefused extends MemdreamError {
  readonly fault: EditFault;

  constructor(fault: EditFault, message: string) {
    super(message);
    this.fault = fault;
  }
}
