/** One dialog at a time. It is a step in the browser's history, so Back closes it and stays on the page. */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../lib/errors.ts";
import { ApiError } from "./api.ts";
import { type Change, useChanges } from "./changes.tsx";
import { Button, type Parent, Trouble } from "./parts.tsx";

const Dialogs = createContext({ open(_dialog: ComponentChildren): void {}, close(): void {} });

export function useDialog(): (dialog: ComponentChildren) => void {
  return useContext(Dialogs).open;
}

export function DialogProvider({ children }: Parent) {
  const [dialog, setDialog] = useState<ComponentChildren>();
  const isOpen = useRef(false);
  useLayoutEffect(() => {
    const onMove = (): void => {
      isOpen.current = false;
      setDialog(undefined);
    };
    // After a reload, the step of a dialog that is gone.
    if (history.state?.dialog) history.back();
    addEventListener("popstate", onMove);
    return () => removeEventListener("popstate", onMove);
  }, []);
  function open(next: ComponentChildren): void {
    if (!isOpen.current) history.pushState({ dialog: true }, "");
    isOpen.current = true;
    setDialog(next);
  }
  function close(): void {
    if (isOpen.current) history.back();
    isOpen.current = false;
  }
  return (
    <Dialogs.Provider value={{ open, close }}>
      {children}
      {dialog}
    </Dialogs.Provider>
  );
}

export function Dialog({ title, children }: Parent & { title: string }) {
  const { close } = useContext(Dialogs);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const node = dialog.current;
    const opener = document.activeElement;
    node?.showModal();
    node?.querySelector("textarea")?.focus();
    // A link takes the dialog's step in the history, or Back would have to be pressed twice.
    node?.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a");
      if (!link || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (link.href === location.href) close();
      else location.replace(link.href);
    });
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  const onCancel = (event: Event): void => {
    event.preventDefault();
    close();
  };
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onCancel} onClose={close}>
      <header>
        <h2>{title}</h2>
        <Button class="quiet" onClick={close}>
          Close
        </Button>
      </header>
      {children}
    </dialog>
  );
}

interface FormProps extends Parent {
  title: string;
  verb: string;
  /** That of the record as it was when the dialog opened. */
  revision: string;
  change(fields: FormData): Change;
  /** Another way out, beside the main button. */
  instead?: { verb: string; change: Change };
}

/** It stays open on a failure, so that nothing typed is lost. After a conflict, a second press overrules the other change. */
export function FormDialog({ title, verb, revision, change, instead, children }: FormProps) {
  const { close } = useContext(Dialogs);
  const { send } = useChanges();
  const [problem, setProblem] = useState<string>();
  const [newer, setNewer] = useState<string>();
  const isSending = useRef(false);
  const form = useRef<HTMLFormElement>(null);

  async function submit(wanted: Change): Promise<void> {
    if (isSending.current) return;
    isSending.current = true;
    try {
      await send({ ...wanted, body: { ...wanted.body, revision: newer ?? revision } });
      if (form.current) close();
    } catch (error) {
      setProblem(messageOf(error));
      if (error instanceof ApiError && error.revision) setNewer(error.revision);
      isSending.current = false;
    }
  }
  function onSubmit(event: Event): void {
    event.preventDefault();
    void submit(change(new FormData(form.current ?? undefined)));
  }

  return (
    <Dialog title={title}>
      <form ref={form} onSubmit={onSubmit}>
        {children}
        <Trouble>{problem}</Trouble>
        <div class="actions end">
          {instead && <Button onClick={() => submit(instead.change)}>{instead.verb}</Button>}
          <button type="submit" class="primary">
            {newer ? `${verb} anyway` : verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
