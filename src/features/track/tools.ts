import type { Feature } from "../feature.ts";

/** Journals what only a tool hook can see on this host: an open subagent call, or the todo list. */
export const trackTools: Feature = {
  name: "track-tools",
  forSubagents: true,
  async run({ event, host, journal }) {
    const { tool } = event;
    if (tool?.kind === "delegate" && host.traits.unmarkedSubagents) {
      journal.append({ k: "delegate", change: event.kind === "pre-tool" ? 1 : -1 });
    }
    if (tool?.kind === "todos" && host.traits.todosOnlyInHooks && event.kind === "post-tool" && !event.subagent) {
      const { cleanTodos } = await import("../../session/snapshot/calls.ts");
      journal.append({ k: "todos", todos: cleanTodos(tool.todos) });
    }
    return undefined;
  },
};
