import { invalid, isRecord, nearest, oneLine, parseJson } from '@jules-kit/core/internal';
import type { JsonSchema, ToolListing } from './listing.js';

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;

function listIn(text: string): unknown {
  if (!text.startsWith('[')) return text.split(/[\s,]+/).filter(Boolean);
  // Numbers are quoted before parsing, so that a 20-digit id keeps its digits.
  const quoted = text.replace(STRING_OR_NUMBER, (match, number) => (number ? `"${match}"` : match));
  return parseJson(quoted) ?? text;
}

/** Models fill optional fields with null or "" when they mean to leave them out. */
export function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const filled = Object.entries(value).filter(([, item]) => item !== null && item !== '');
  return Object.fromEntries(filled.map(([name, item]) => [name, withoutBlanks(item)]));
}

/** Hosts send arrays, numbers and booleans as strings. This gives back what was meant. */
function restore(value: unknown, schema: JsonSchema): unknown {
  if (schema.type === 'array') {
    const list = typeof value === 'string' ? listIn(value.trim()) : value;
    const item =
      typeof schema.items === 'object' && !Array.isArray(schema.items) ? schema.items : {};
    return (Array.isArray(list) ? list : [list]).map((entry) => restore(entry, item));
  }
  const isText = schema.type === 'string' || schema.type === undefined;
  return typeof value === 'string' && !isText ? (parseJson(value) ?? value) : value;
}

/** A call's arguments, ready for the tool's schema. An unknown name is refused, never dropped. */
export function readArguments(
  given: Record<string, unknown>,
  { properties, required = [] }: ToolListing['inputSchema'],
): Record<string, unknown> {
  const args: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema) {
      const names = Object.keys(properties);
      const similar = nearest(name, names);
      throw invalid(
        `Unknown argument "${oneLine(name, 60)}".`,
        similar
          ? `Did you mean "${similar}"?`
          : `This tool takes: ${names.join(', ') || 'nothing'}.`,
      );
    }
    const leftOut = value === null || (value === '' && !required.includes(name));
    if (!leftOut) args[name] = withoutBlanks(restore(value, schema));
  }
  return args;
}
