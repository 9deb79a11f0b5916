import { chatGptExport } from './chatgpt-export.ts';
import { claudeCode } from './claude-code.ts';
import { claudeExport } from './claude-export.ts';
import { codex } from './codex.ts';
import type { Format } from './format.ts';
import { labelledText } from './labelled-text.ts';
import { messages } from './messages.ts';
import { pi } from './pi.ts';

export const FORMATS: Format[] = [claudeCode, messages, codex, pi, claudeExport, chatGptExport, labelledText];
