import { injectedIndex } from '../agent/injected-index.ts';
import { memoryCommands } from '../agent/memory-tool.ts';
import { Recorder as Recording } from '../agent/recorder.ts';
import type { CheckOptions, MemoryTool, Recorder } from './contract.ts';
import { checkOptions, conversationId, history, validate, validateArguments } from './options.ts';
import { openOrCreate } from './target.ts';

/** The `memory_20250818` tool for one namespace, to give to the SDK's tool runner. */
export function createMemoryTool(target: string, options: CheckOptions = {}): MemoryTool {
  validate(target, options, checkOptions);
  const run = memoryCommands(openOrCreate(target, options));
  // This matches the SDK's betaMemoryTool without the cost of loading the SDK. `run` validates its own input.
  return { type: 'memory_20250818', name: 'memory', parse: (input) => input, run };
}

/** Records one conversation for the namespace's dreams. Create it when the conversation starts. */
export function createRecorder(target: string, conversation: string, options: CheckOptions = {}): Recorder {
  validate(target, options, checkOptions);
  validateArguments({ conversation }, { conversation: conversationId });
  const recording = new Recording(openOrCreate(target, options), conversation);
  return {
    async record(messages) {
      validateArguments({ messages }, { messages: history });
      return recording.record(messages);
    },
  };
}

/** The index to put in a system prompt: as much as the layout's budget allows. Empty if there is none, or while paused. */
export async function readIndex(target: string, options: CheckOptions = {}): Promise<string> {
  validate(target, options, checkOptions);
  return injectedIndex(openOrCreate(target, options));
}
