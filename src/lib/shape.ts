/** Checks the types in JSON that we stored ourselves. It stands in for zod on a hook's path, where an import costs. */
import { isObject } from "./json.ts";

export type Check = (value: unknown) => boolean;

/** A check for every field, so that the compiler notices a new one. */
export type Shape<T> = Record<keyof T, Check>;

export const isText: Check = (value) => typeof value === "string";
export const isNumber: Check = (value) => Number.isFinite(value);
export const isFlag: Check = (value) => typeof value === "boolean";

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

export function nullable(check: Check): Check {
  return (value) => value === null || check(value);
}

export function oneOf(values: readonly unknown[]): Check {
  return (value) => values.includes(value);
}

export function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

export function tableOf(check: Check): Check {
  return (value) => isObject(value) && Object.values(value).every(check);
}

/** Fields that `shape` does not name may hold anything. */
export function shaped(shape: Record<string, Check>): Check {
  const fields = Object.entries(shape);
  return (value) => isObject(value) && fields.every(([name, check]) => check(value[name]));
}
