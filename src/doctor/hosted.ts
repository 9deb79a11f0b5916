import { errorMessage } from '../errors.ts';
import { connect } from '../store/hosted/api.ts';
import type { Diagnoses } from './diagnoses.ts';

/** Reads the hosted store's record and lists its sessions, without copying anything. */
export async function checkHosted(found: Diagnoses, name: string, id: string, env: NodeJS.ProcessEnv): Promise<void> {
  try {
    const api = await connect(id, env);
    if (await api.isArchived())
      found.add('memory', 'wrong', `${id} is archived, so no note can be changed. Take it out of the config.`, name);
    else found.add('memory', 'ok', `The memory store ${id} answers.`, name);
    if ((await api.sessions()).length === 0)
      found.add('transcripts', 'warning', `No session has ${id} attached yet, so none can correct a note.`, name);
    else found.add('transcripts', 'ok', `The sessions of ${id} can be listed.`, name);
  } catch (error) {
    found.add('memory', 'wrong', errorMessage(error), name);
  }
}
