/** The small pieces that every page uses. Stored text is only ever a text node. */
import { type ComponentChildren, toChildArray } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { changeQuery } from "./address.ts";

const TYPING_PAUSE_MS = 180;

export interface Parent {
  children?: ComponentChildren;
}

export function Button(props: Parent & { onClick(): unknown; class?: string; shortcut?: string }) {
  return (
    <button type="button" class={props.class} onClick={props.onClick} aria-keyshortcuts={props.shortcut}>
      {props.children}
    </button>
  );
}

/** Sets `quoted` parts as code. */
export function WithCode({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

/** A line of short facts. Each keeps its node when another comes or goes. */
export function Facts({ items }: { items: ComponentChildren[] }) {
  return <p class="facts">{items.map((item) => (item ? <span>{item}</span> : null))}</p>;
}

export function Heading({ title, children }: Parent & { title: string }) {
  return (
    <div class="heading">
      <h1>{title}</h1>
      <p class="muted">{children}</p>
    </div>
  );
}

export function Empty({ title, advice }: { title: string; advice: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="muted">
        <WithCode text={advice} />
      </p>
    </div>
  );
}

export function Trouble({ children }: Parent) {
  return toChildArray(children).length === 0 ? null : (
    <p class="trouble" role="alert">
      {children}
    </p>
  );
}

export function Note({ kind = "", lead, children }: Parent & { kind?: string; lead: string }) {
  return (
    <p class={`note ${kind}`}>
      <strong>{lead}</strong> {children}
    </p>
  );
}

/** A field whose value is the part of the address called `name`. */
export function QueryBox(props: { name: string; label: string; value?: string; focused?: boolean }) {
  const { name, label, value = "", focused } = props;
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>();
  const save = (): void => {
    clearTimeout(timer.current);
    timer.current = undefined;
    changeQuery({ [name]: input.current?.value });
  };
  const onInput = (): void => {
    clearTimeout(timer.current);
    timer.current = setTimeout(save, TYPING_PAUSE_MS);
  };
  useLayoutEffect(() => {
    if (input.current && !timer.current) input.current.value = value;
  }, [value]);
  useLayoutEffect(() => {
    if (focused) input.current?.focus({ preventScroll: true });
    return () => clearTimeout(timer.current);
  }, [focused]);
  return (
    <input
      ref={input}
      type={name === "q" ? "search" : "text"}
      placeholder={label}
      aria-label={label}
      maxLength={500}
      onInput={onInput}
      onBlur={() => timer.current && save()}
    />
  );
}

export function dateAndTime(time: number | string): string {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
