export { MemdreamError } from './errors.ts';
export { createMemoryTool, createRecorder, readIndex } from './library/agent-calls.ts';
export { check, dream, enqueue } from './library/calls.ts';
export type {
  CheckOptions,
  CheckResult,
  DreamOptions,
  DreamResult,
  EnqueueOptions,
  EnqueueResult,
  EraseOptions,
  EraseResult,
  MemoryTool,
  Recorder,
  RepoOptions,
} from './library/contract.ts';
export { erase, isPaused, pause, resume } from './library/person-calls.ts';
