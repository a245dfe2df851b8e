/** The dialogs that change a memory or a guard. */

import type { Memory } from "../../../knowledge/memory/memory.ts";
import type { Decision } from "../../../knowledge/rules/decisions.ts";
import { messageOf } from "../../../lib/errors.ts";
import { plural } from "../../../lib/text.ts";
import { api } from "./api.ts";
import { type Child, el, openDialog, toast } from "./dom.ts";

const SCOPE_NAMES = { project: "This project", language: "This language", universal: "Everywhere" };

export function scopeName({ scope, language }: Memory): string {
  return language ? `All ${language} projects` : SCOPE_NAMES[scope];
}

export function field(label: string, control: HTMLElement): HTMLElement {
  return el("label", "", el("span", "", label), control);
}

/** It stays open on a failure, so that nothing typed is lost. */
export function ask(title: string, verb: string, save: () => Promise<unknown>, ...fields: Child[]): void {
  const problem = el("p", { className: "trouble", role: "alert", hidden: true });
  const submit = el("button", "primary", verb);
  const form = el("form", "", ...fields, problem, el("div", "actions end", submit));
  const dialog = openDialog(title, form);
  form.querySelector<HTMLElement>("input, textarea")?.focus();
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await save();
      dialog.close();
    } catch (error) {
      Object.assign(problem, { textContent: messageOf(error), hidden: false });
      submit.disabled = false;
    }
  };
}

/** Says what else a decision changed. */
export function announce(verb: string, { replaced, conflicts, removed_guards }: Decision): void {
  const notes = [
    ...replaced.map(({ text }) => `It replaces “${text}”`),
    ...conflicts.map(({ text }) => `It contradicts “${text}”`),
    ...(removed_guards.length > 0 ? [`Removed ${plural(removed_guards.length, "guard")} that no longer applied.`] : []),
  ];
  toast([`${verb}.`, ...notes].join(" "));
}

export function editMemory(memory: Memory, done: () => Promise<void>): void {
  const text = el("input", { value: memory.text, required: true });
  const options = Object.entries(SCOPE_NAMES).map(([value, name]) =>
    el("option", { value, selected: value === memory.scope }, value === memory.scope ? scopeName(memory) : name),
  );
  const scope = el("select", "", ...options);
  const save = async (): Promise<void> => {
    announce("Saved", await api("PATCH", `/memories/${memory.id}`, { text: text.value, scope: scope.value }));
    await done();
  };
  ask("Edit the rule", "Save", save, field("Rule", text), field("Where it holds", scope));
}
