import { invalid, oneLine } from '@jules-kit/core/internal';
import * as z from 'zod';

/** The fields that were asked for. `true` is all of them. */
export type Mask = true | Map<string, Mask>;

const MAX_MASK_LENGTH = 4000;

function fieldsOf(schema: z.core.$ZodType): Record<string, z.core.$ZodType> {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodArray)
    return fieldsOf(schema.unwrap());
  return schema instanceof z.ZodObject ? schema.shape : {};
}

function union(one: Mask | undefined, other: Mask): Mask {
  if (one === undefined) return other;
  if (one === true || other === true) return true;
  for (const [name, inner] of other) one.set(name, union(one.get(name), inner));
  return one;
}

export const camelCase = (name: string): string =>
  name.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase());

/** Reads a `fields` parameter, such as `a,b/c,d(e,f)`, for a reply with this schema. */
export function parseMask(text: string | undefined, reply: z.ZodType): Mask {
  if (!text?.trim()) return true;
  const refuse = (what = text): never => {
    throw invalid(`Invalid field selection "${oneLine(what, 100)}".`);
  };
  if (text.length > MAX_MASK_LENGTH) refuse();
  const tokens = (text.match(/\w+|\S/g) ?? []).reverse();
  const take = (...wanted: string[]): boolean =>
    wanted.includes(tokens.at(-1) ?? '') && tokens.pop() !== undefined;

  function selection(schema: z.core.$ZodType): Mask {
    if (take('*')) return true;
    const name = camelCase(tokens.pop() ?? refuse());
    const fields = fieldsOf(schema);
    const field = (Object.hasOwn(fields, name) && fields[name]) || refuse(name);
    if (take('/', '.')) return new Map([[name, selection(field)]]);
    if (!take('(')) return new Map([[name, true]]);
    const inner = selections(field);
    return take(')') ? new Map([[name, inner]]) : refuse();
  }

  function selections(schema: z.core.$ZodType): Mask {
    let mask = selection(schema);
    while (take(',')) mask = union(mask, selection(schema));
    return mask;
  }

  const mask = selections(reply);
  return tokens.length === 0 ? mask : refuse();
}

export function selects(mask: Mask | undefined, ...path: string[]): boolean {
  const [name, ...rest] = path;
  if (mask === undefined || mask === true || name === undefined) return mask !== undefined;
  return selects(mask.get(name), ...rest);
}

/**
 * The selected fields, without the default values that Google's APIs leave out.
 * A field is read only if it is selected, so a getter can stand for what is costly to load.
 */
export function applyMask(value: unknown, mask: Mask): unknown {
  if (Array.isArray(value)) return value.map((item) => applyMask(item, mask));
  if (!(value instanceof Object)) return value;
  const result: Record<string, unknown> = {};
  for (const name of Object.keys(value)) {
    const inner = mask === true || mask.get(name);
    const field: unknown = inner && Reflect.get(value, name);
    const isEmptyList = Array.isArray(field) && field.length === 0;
    if (inner && field && !isEmptyList) result[name] = applyMask(field, inner);
  }
  return result;
}
