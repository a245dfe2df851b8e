/**
 * Declares JSON that we store ourselves once, for its type, its empty value and its check.
 * It stands in for zod, whose smallest build adds a third to a hook's time and 15 MB to its size.
 */
import { isObject } from "./json.ts";

export interface Shape<T> {
  is(value: unknown): value is T;
  empty(): T;
}

export type Infer<S> = S extends Shape<infer T> ? T : never;

export type Fields = Record<string, Shape<unknown>>;

type Flat<T> = { [K in keyof T]: T[K] };

/** A field that may be undefined may also be left out. */
export type InferFields<F extends Fields> = Flat<
  { [K in keyof F as undefined extends Infer<F[K]> ? never : K]: Infer<F[K]> } & {
    [K in keyof F as undefined extends Infer<F[K]> ? K : never]?: Infer<F[K]>;
  }
>;

export interface RecordShape<F extends Fields> extends Shape<InferFields<F>> {
  fields: F;
}

export function shape<T>(is: (value: unknown) => boolean, empty: () => T): Shape<T> {
  return { is: is as Shape<T>["is"], empty };
}

export const text = shape(
  (value) => typeof value === "string",
  () => "",
);
export const number = shape(
  (value) => Number.isFinite(value),
  () => 0,
);
export const flag = shape(
  (value) => typeof value === "boolean",
  () => false,
);

/** Its empty value is the first. */
export function oneOf<const T>(values: readonly [T, ...T[]]): Shape<T> {
  return shape(
    (value) => values.includes(value as T),
    () => values[0],
  );
}

export function startingAt<T>(inner: Shape<T>, initial: T): Shape<T> {
  return shape(inner.is, () => initial);
}

export function optional<T>(inner: Shape<T>): Shape<T | undefined> {
  return shape(
    (value) => value === undefined || inner.is(value),
    () => undefined,
  );
}

export function nullable<T>(inner: Shape<T>): Shape<T | null> {
  return shape(
    (value) => value === null || inner.is(value),
    () => null,
  );
}

export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  return shape<A | B>((value) => first.is(value) || second.is(value), first.empty);
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return shape(
    (value) => Array.isArray(value) && value.every(item.is),
    () => [],
  );
}

export function tableOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  return shape(
    (value) => isObject(value) && Object.values(value).every(item.is),
    () => ({}),
  );
}

export const anyObject = shape<Record<string, unknown>>(isObject, () => ({}));

/** Fields that it does not name may hold anything. */
export function record<F extends Fields>(fields: F): RecordShape<F> {
  function is(value: unknown): value is InferFields<F> {
    if (!isObject(value)) return false;
    for (const name in fields) if (!fields[name]?.is(value[name])) return false;
    return true;
  }
  return { is, empty: () => completed({ fields }, {}), fields };
}

/** `stored` with each missing field at its empty value, as when an earlier release wrote it. No type is checked. */
export function completed<F extends Fields>({ fields }: { fields: F }, stored: object): InferFields<F> {
  const whole: Record<string, unknown> = {};
  for (const name in fields) whole[name] = (stored as Record<string, unknown>)[name] ?? fields[name]?.empty();
  return whole as InferFields<F>;
}

export function wrongFields<F extends Fields>({ fields }: { fields: F }, value: object): (keyof F & string)[] {
  return Object.keys(fields).filter((name) => !fields[name]?.is((value as Record<string, unknown>)[name]));
}
