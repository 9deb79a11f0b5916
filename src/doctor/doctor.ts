import { resolve } from 'node:path';
import type { NamespaceSettings } from '../config/config.ts';
import { listFleet } from '../fleet/listing.ts';
import { hasModel } from '../model/access.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { settingsIn } from '../queue/shared-model.ts';
import type { Checkup } from '../report/doctor-text.ts';
import { modelStep } from '../report/model-step.ts';
import { shortPath } from '../report/terminal.ts';
import { placesIn } from '../setup/places.ts';
import { STATE_FORMAT } from '../store/records.ts';
import { defaultStateRoot, Store } from '../store/store.ts';
import { count } from '../text/wording.ts';
import { abilitiesWith } from './abilities.ts';
import { Diagnoses } from './diagnoses.ts';
import { checkMemory, checkTranscripts, hasModes } from './folders.ts';
import { checkHosted } from './hosted.ts';
import { checkKey } from './key.ts';
import { checkNode } from './node.ts';
import { checkRedis, usesRedis } from './redis.ts';
import { checkRepos } from './repo.ts';
import { checkSetup } from './setup.ts';
import { checkDisks, checkState, checkStateRoot } from './state.ts';
import { checkVia } from './via.ts';

const FOLDER_MODEL_STEP =
  'Give memdream run a model: add --via claude-login to use your Claude Code login, or set ANTHROPIC_API_KEY.';

type ModelSettings = Pick<NamespaceSettings, 'model' | 'via'>;

/** The config and the target are opened by the doctor, because a failure to open one is itself a diagnosis. */
export interface Setup {
  /** Undefined if there is no config. */
  openFleet: (() => Fleet) | undefined;
  /** Undefined if the whole fleet is to be checked. */
  openTarget: (() => OpenNamespace) | undefined;
  /** Whether the user named the target. If the default target is missing, that is only a warning. */
  isNamed: boolean;
  state: string | undefined;
  env: NodeJS.ProcessEnv;
  onProgress: (doing: string) => void;
}

/** Checks the set-up without writing a file or spending money. */
export async function doctor(setup: Setup): Promise<Checkup> {
  const { openFleet, openTarget, env } = setup;
  const found = new Diagnoses();
  checkNode(found, process.versions.node);

  const fleet = openFleet && found.attempt('config', openFleet);
  if (fleet) found.add('config', 'ok', `${shortPath(fleet.config.path)} is valid.`);
  else if (!openFleet)
    found.add(
      'config',
      'skipped',
      'There is none. memdream setup writes one for Claude Code, and init for other memories.',
    );
  else {
    for (const topic of ['memory', 'transcripts', 'repository', 'state', 'disk', 'model', 'redis'] as const)
      found.add(topic, 'skipped', 'It depends on the config.');
    return found.checkup();
  }

  const target = openTarget && found.attempt('memory', openTarget, undefined, setup.isNamed ? 'wrong' : 'warning');
  const whole = openTarget ? undefined : fleet;
  const namespaces: Namespace[] = whole ? namespacesOf(found, whole) : target ? [target.namespace] : [];
  const transcripts = checkFiles(
    found,
    namespaces,
    fleet?.stateRoot ?? resolve(setup.state ?? defaultStateRoot()),
    setup,
  );
  await checkRepos(found, namespaces);
  for (const { name, memoryStore } of namespaces) if (memoryStore) await checkHosted(found, name, memoryStore, env);

  setup.onProgress('Checking the model and Redis');
  const settings = whole ? settingsIn(whole.config) : [target?.settings ?? DEFAULT_SETTINGS];
  await checkModels(found, settings, env);
  found.attempt('setup', () => checkSetup(found, placesIn(env)));
  if (found.attempt('state', () => usesRedis(fleet, env))) await checkRedis(found, env.REDIS_URL, Boolean(fleet));
  else found.add('redis', 'skipped', 'Only the worker needs it. To check one, set REDIS_URL.');

  const config = (whole ?? target?.fleet)?.config.path;
  const abilities = abilitiesWith({
    hasMemory: namespaces.length > 0,
    hasModel: settings.some((each) => hasModel(each, env)),
    hasTranscripts: transcripts > 0 || namespaces.some(({ memoryStore }) => memoryStore),
    hasRepo: found.has('repository', 'ok'),
    modelStep: setup.isNamed && !config ? FOLDER_MODEL_STEP : modelStep(config, env),
  });
  return { ...found.checkup(), ...abilities };
}

function namespacesOf(found: Diagnoses, fleet: Fleet): Namespace[] {
  const { namespaces, failed } = listFleet(fleet);
  for (const { name, error } of failed) found.add('memory', 'wrong', error, name);
  if (namespaces.length + failed.length === 0)
    found.add(
      'memory',
      'warning',
      `No folder matches the config yet. Check the paths in ${shortPath(fleet.config.path)}.`,
    );
  return namespaces;
}

/** Returns the number of transcripts. */
function checkFiles(found: Diagnoses, namespaces: Namespace[], root: string, { onProgress }: Setup): number {
  found.attempt('state', () => checkStateRoot(root));
  let [folders, notes, transcripts] = [0, 0, 0];
  for (const namespace of namespaces) {
    const { name, memory, memoryStore } = namespace;
    onProgress(`Checking ${name}`);
    const store = found.attempt('state', () => new Store(memory, root), name);
    if (!store) continue;
    if (!memoryStore) {
      folders++;
      notes += found.attempt('memory', () => checkMemory(found, new OpenNamespace(namespace, store)), name) ?? 0;
      transcripts += found.attempt('transcripts', () => checkTranscripts(found, namespace), name) ?? 0;
    }
    found.attempt('state', () => checkState(found, store, name), name);
  }
  if (folders > 0)
    found.pass('memory', `${count(notes, 'note')} in ${count(folders, 'namespace')}, readable and writable.`);
  if (transcripts > 0) found.pass('transcripts', `${count(transcripts, 'file')}, readable and in a known format.`);
  found.pass('state', `${shortPath(root)}: writable, ${hasModes() ? 'private, ' : ''}format ${STATE_FORMAT}.`);
  found.attempt('disk', () => checkDisks(found, [...namespaces.map(({ memory }) => memory), root]));
  return transcripts;
}

async function checkModels(found: Diagnoses, settings: ModelSettings[], env: NodeJS.ProcessEnv): Promise<void> {
  for (const via of new Set(settings.flatMap(({ via }) => via ?? []))) checkVia(found, via, env);
  const models = new Set(settings.flatMap(({ model, via }) => (via ? [] : model)));
  if (models.size > 0) await checkKey(found, models, env);
}
