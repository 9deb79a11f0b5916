import { claudeCode } from './claude-code.ts';
import type { Format } from './format.ts';
import { messages } from './messages.ts';

export const FORMATS: Format[] = [claudeCode, messages];
