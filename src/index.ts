export { MemdreamError } from './errors.ts';
export { check, dream, enqueue } from './library/calls.ts';
export type {
  CheckOptions,
  CheckResult,
  DreamOptions,
  DreamResult,
  EnqueueOptions,
  EnqueueResult,
} from './library/contract.ts';
