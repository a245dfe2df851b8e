/** Builds elements. A string is always a text node, so nothing stored can become markup. */

export type Child = Node | string | false | null | undefined;
type Tags = HTMLElementTagNameMap;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

/** `el("p", "muted", "text")`; in place of the class, properties may be given. */
export function el<T extends keyof Tags>(tag: T, props: string | Partial<Tags[T]> = "", ...children: Child[]): Tags[T] {
  const node = document.createElement(tag);
  Object.assign(node, typeof props === "string" ? props && { className: props } : props);
  node.append(...present(children));
  return node;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}

export function button(label: string, onclick: () => unknown, className = "", key?: string): HTMLButtonElement {
  const hint = key && el("kbd", { ariaHidden: "true" }, key);
  return el("button", { type: "button", className, onclick, ariaKeyShortcuts: key ?? null }, label, hint);
}

/** Sets `quoted` parts as code. */
export function withCode(text: string): Child[] {
  return text.split("`").map((part, index) => (index % 2 === 1 ? el("code", "", part) : part));
}

export function facts(...items: Child[]): HTMLElement {
  return el("p", "facts", ...present(items).map((item) => el("span", "", item)));
}

export function heading(title: string, summary: string): HTMLElement {
  return el("div", "heading", el("h1", "", title), el("p", "muted", summary));
}

export function empty(title: string, advice: string): HTMLElement {
  return el("div", "empty", el("h2", "", title), el("p", "muted", ...withCode(advice)));
}

const TYPING_PAUSE_MS = 180;

export function searchBox(label: string, search: () => void): HTMLInputElement {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const oninput = (): void => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  return el("input", { type: "search", placeholder: label, ariaLabel: label, maxLength: 500, oninput });
}

export function openDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = button("Close", () => dialog.close(), "quiet");
  const dialog = el("dialog", { ariaLabel: title }, el("header", "", el("h2", "", title), close), ...children);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const TOAST_MS = 6000;

export function toast(text: string, failed = false): void {
  const message = el("p", failed ? "toast failed" : "toast", text);
  document.querySelector("#toasts")?.replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MS);
}
