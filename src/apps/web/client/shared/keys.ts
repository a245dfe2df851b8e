import { useLayoutEffect } from "preact/hooks";

/** `onKey` says whether it took the key. It gets none while the user types, or while a dialog is open. */
export function useKeys(onKey: (key: string) => boolean): void {
  useLayoutEffect(() => {
    function listener(event: KeyboardEvent): void {
      const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      // A key that is held down must not decide a whole queue.
      if (event.repeat && !/^(?:[jk]|Arrow\w+)$/.test(event.key)) return;
      if (onKey(event.key)) event.preventDefault();
    }
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}
