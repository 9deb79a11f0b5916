const START = Date.parse('2026-11-10T12:00:00Z');
const MINUTE = 60_000;

export function human(text, time) {
  return { type: 'user', timestamp: time, message: { role: 'user', content: text } };
}

export function agent(text, time) {
  return { type: 'assistant', timestamp: time, message: { role: 'assistant', content: [{ type: 'text', text }] } };
}

/** Builds the record of a message that the human typed while the agent was working. */
export function midTurn(text, time) {
  const attachment = { type: 'queued_command', commandMode: 'prompt', prompt: text };
  return { type: 'attachment', timestamp: time, attachment };
}

/** Builds a tool call and its result. `session` later gives both records the same call id. */
export function tool(name, input, result, { time, failed = false } = {}) {
  const call = { type: 'tool_use', name, input };
  const answer = { type: 'tool_result', content: result, is_error: failed };
  return [
    { type: 'assistant', timestamp: time, message: { role: 'assistant', content: [call] } },
    { type: 'user', timestamp: time, message: { role: 'user', content: [answer] } },
  ];
}

/**
 * Builds a Claude Code log. A record with no time comes a minute after the previous one, starting at noon on
 * 2026-11-10. A record's own fields override the defaults. The same arguments give the same bytes, and extra records
 * only append to the log.
 * Two sessions with the same text at the same time count as forks. Give them different times to keep them apart.
 */
export function session(id, ...records) {
  let clock = START - MINUTE;
  let callId = '';
  const lines = records.flat(Infinity).map((record, i) => {
    clock = Date.parse(record.timestamp) || clock + MINUTE;
    const line = { uuid: `${id}-${i}`, sessionId: id, ...structuredClone(record) };
    line.timestamp ??= new Date(clock).toISOString();
    for (const block of Array.isArray(line.message?.content) ? line.message.content : []) {
      if (block.type === 'tool_use') callId = block.id ??= `toolu_${id}_${i}`;
      if (block.type === 'tool_result') block.tool_use_id ??= callId;
    }
    return `${JSON.stringify(line)}\n`;
  });
  return lines.join('');
}
