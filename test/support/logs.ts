const START = Date.parse('2026-11-10T12:00:00Z');
const MINUTE = 60_000;

export function human(text, time) {
  return { type: 'user', timestamp: time, message: { role: 'user', content: text } };
}

export function agent(text, time) {
  return { type: 'assistant', timestamp: time, message: { role: 'assistant', content: [{ type: 'text', text }] } };
}

/** What a human typed while the agent was working. */
export function midTurn(text, time) {
  const attachment = { type: 'queued_command', commandMode: 'prompt', prompt: text };
  return { type: 'attachment', timestamp: time, attachment };
}

/** A call and its result. `session` gives the two their shared id. */
export function tool(name, input, result, { time, failed = false } = {}) {
  const call = { type: 'tool_use', name, input };
  const answer = { type: 'tool_result', content: result, is_error: failed };
  return [
    { type: 'assistant', timestamp: time, message: { role: 'assistant', content: [call] } },
    { type: 'user', timestamp: time, message: { role: 'user', content: [answer] } },
  ];
}

/**
 * A Claude Code log. A record with no time comes a minute after the one before, from noon on 2026-11-10, and a
 * record's own fields win. The same arguments give the same bytes, and more records only add to them.
 * Two sessions that say the same thing at the same time count as forks: give them times to keep them apart.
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
