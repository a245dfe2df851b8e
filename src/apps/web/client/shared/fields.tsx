/** The fields of a `FormDialog`. */
import { useId } from "preact/hooks";
import type { Parent } from "./parts.tsx";

interface FieldProps<T> {
  name: string;
  label: string;
  value: T;
}

function Field({ id, label, children }: Parent & { id: string; label: string }) {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children}
    </div>
  );
}

/** A paragraph. It is stored as one line, so Enter saves it. */
export function ProseField({ name, label, value }: FieldProps<string>) {
  const id = useId();
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) event.currentTarget.form?.requestSubmit();
  }
  return (
    <Field id={id} label={label}>
      <textarea id={id} name={name} class="prose" rows={4} required defaultValue={value} onKeyDown={onKeyDown} />
    </Field>
  );
}

export function ListField({ name, label, value }: FieldProps<string[]>) {
  const id = useId();
  return (
    <Field id={id} label={`${label}, one a line`}>
      <textarea id={id} name={name} class="mono" rows={2} spellcheck={false} defaultValue={value.join("\n")} />
    </Field>
  );
}

export function ChoiceField({ name, label, value, options }: FieldProps<string> & { options: Record<string, string> }) {
  const id = useId();
  return (
    <Field id={id} label={label}>
      <select id={id} name={name}>
        {Object.entries(options).map(([key, text]) => (
          <option key={key} value={key} selected={key === value}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function CheckField({ name, label, value }: FieldProps<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={value} />
      {label}
    </label>
  );
}

type Value = string | string[] | boolean;

function read(fields: FormData, name: string, like: Value): Value {
  const typed = String(fields.get(name) ?? "");
  if (typeof like === "boolean") return fields.has(name);
  return Array.isArray(like) ? typed.split("\n").flatMap((line) => line.trim() || []) : typed;
}

/** Only what the user changed is sent, so that another's change to a different field stays. */
export function changedFields(fields: FormData, before: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(before)
      .map(([name, old]) => [name, read(fields, name, old)] as const)
      .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  );
}
