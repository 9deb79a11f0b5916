import { chatGptExport } from './chatgpt-export.ts';
import { claudeCode } from './claude-code.ts';
import { claudeCodeRewinds } from './claude-code-rewinds.ts';
import { claudeExport } from './claude-export.ts';
import { codex } from './codex.ts';
import { codexRewinds } from './codex-rewinds.ts';
import type { Format } from './format.ts';
import { labelledText } from './labelled-text.ts';
import { messages } from './messages.ts';
import { pi } from './pi.ts';
import { piRewinds } from './pi-rewinds.ts';

export const FORMATS: Format[] = [
  { ...claudeCode, abandoned: claudeCodeRewinds },
  messages,
  { ...codex, abandoned: codexRewinds },
  { ...pi, abandoned: piRewinds },
  claudeExport,
  chatGptExport,
  labelledText,
];
