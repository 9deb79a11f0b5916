const ALLOWED = ['type', 'properties', 'required', 'additionalProperties', 'items', 'enum', 'anyOf'];
/** The text fields that hold only a name. */
const NAMES = ['note', 'second', 'title'];

/** Where a reply's schema breaks the rules that the API documents for structured output. */
export function brokenRules(schema, at = 'reply') {
  const { properties, items, anyOf = [] } = schema;
  const broken = Object.keys(schema).flatMap((key) => (ALLOWED.includes(key) ? [] : `${at} uses ${key}`));
  if (!schema.type && anyOf.length === 0) broken.push(`${at} has no type`);
  if (schema.type === 'object') {
    const keys = Object.keys(properties ?? {});
    if (keys.length === 0 || schema.additionalProperties !== false) broken.push(`${at} is an open object`);
    broken.push(...keys.filter((key) => !schema.required?.includes(key)).map((key) => `${at}.${key} is optional`));
  }
  if (items?.properties) {
    const [name, last] = Object.entries(items.properties).at(-1);
    const isShort = last.enum || ['integer', 'boolean'].includes(last.type) || NAMES.includes(name);
    if (!isShort) broken.push(`an item of ${at} ends with ${name}, which can be long`);
  }
  const inner = [...Object.entries(properties ?? {}), ...[items ?? [], anyOf].flat().map((each) => ['[]', each])];
  return [...broken, ...inner.flatMap(([key, each]) => brokenRules(each, `${at}.${key}`))];
}
