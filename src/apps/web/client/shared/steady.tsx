/**
 * A list in which nothing moves under the hand. Its items never change order. While the pointer is over it, each
 * keeps its place and height, one that has gone leaves a gap, and new ones wait at the end.
 */
import type { ComponentChildren } from "preact";
import { useReducer, useRef } from "preact/hooks";

interface SteadyProps<T> {
  items: T[];
  keyOf(item: T): string | number;
  class: string;
  label: string;
  /** What stands in the gap. */
  gone: string;
  children(item: T): ComponentChildren;
}

type Key = string | number;

/** `known` in its order, with each new key of `wanted` before the key that follows it there. */
function merged(known: Key[], wanted: Key[]): Key[] {
  const [isWanted, isKnown] = [new Set(wanted), new Set(known)];
  const before = new Map<Key, Key[]>();
  let waiting: Key[] = [];
  for (const key of wanted) {
    if (!isKnown.has(key)) waiting.push(key);
    else if (waiting.length > 0) {
      before.set(key, waiting);
      waiting = [];
    }
  }
  return [...known.flatMap((key) => (isWanted.has(key) ? [...(before.get(key) ?? []), key] : [])), ...waiting];
}

export function SteadyList<T>({ items, keyOf, label, gone, children: draw, ...props }: SteadyProps<T>) {
  const list = useRef<HTMLUListElement>(null);
  const order = useRef({ settled: [] as Key[], shown: [] as Key[] }).current;
  const [, settle] = useReducer((count: number) => count + 1, 0);
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  const isHeld = list.current?.matches(":hover") ?? false;
  const heights = isHeld ? [...(list.current?.children ?? [])].map((row) => row.getBoundingClientRect().height) : [];
  if (!isHeld) order.settled = merged(order.settled, [...byKey.keys()]);
  order.shown = isHeld ? [...new Set([...order.shown, ...byKey.keys()])] : order.settled;
  return (
    <ul ref={list} class={props.class} aria-label={label} hidden={order.shown.length === 0} onPointerLeave={settle}>
      {order.shown.map((key, index) => {
        const item = byKey.get(key);
        return (
          <li key={key} style={{ minHeight: `${heights[index] ?? 0}px` }}>
            {item === undefined ? <p class="gap">{gone}</p> : draw(item)}
          </li>
        );
      })}
    </ul>
  );
}
