import type { Agent, Context } from "../driver.ts";
import { type Command, startPiped } from "../process.ts";

type Event = {
  type: string;
  subtype?: string;
  session_id?: string;
  content?: string;
  result?: string;
  is_error?: boolean;
  outcome?: string;
  hook_name?: string;
  stdout?: string;
  stderr?: string;
  request_id?: string;
  request?: { subtype: string; tool_name: string; input: object };
};

const FLAGS = [
  ...["--print", "--verbose", "--include-hook-events", "--permission-prompt-tool", "stdio"],
  ...["--input-format", "stream-json", "--output-format", "stream-json"],
];

/** What the terminal UI would show of an event. */
function shownText(event: Event): string | undefined {
  if (event.type === "result") return event.result;
  if (event.subtype === "hook_response" && event.outcome !== "success") {
    return `${event.hook_name} hook ${event.outcome}: ${event.stderr}`;
  }
  // Print mode passes on every hook's message but those from before the first turn.
  if (event.subtype === "hook_response" && /^SessionStart:(?!compact)/.test(event.hook_name ?? "")) {
    const message = systemMessage(event.stdout ?? "");
    return message && `${event.hook_name} says: ${message}`;
  }
  return event.type === "system" ? event.content : undefined;
}

function systemMessage(hookOutput: string): string | undefined {
  try {
    return JSON.parse(hookOutput).systemMessage;
  } catch {
    return undefined; // Plain text, which goes to the model.
  }
}

export async function startPrintMode(context: Context, command: Command): Promise<Omit<Agent, "transcriptPath">> {
  let sessionId = "";
  let result: Event | undefined;
  let ready = false;

  const host = startPiped<Event>(context, { ...command, args: [...command.args, ...FLAGS] }, (event) => {
    const text = shownText(event);
    if (text) context.shown.push(text);
    sessionId = event.session_id ?? sessionId;
    if (event.type === "result") result = event;
    if (event.type === "control_response") ready = true;
    if (event.request?.subtype === "can_use_tool") answerPermission(event.request_id, event.request);
  });

  function answerPermission(request_id: string | undefined, { tool_name, input }: NonNullable<Event["request"]>): void {
    context.approvals.push(tool_name);
    const response =
      tool_name.startsWith("mcp__") && context.options.allowMcp === false
        ? { behavior: "deny", message: "The user said no." }
        : { behavior: "allow", updatedInput: input };
    host.write({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  async function prompt(content: string): Promise<void> {
    result = undefined;
    host.write({ type: "user", message: { role: "user", content } });
    const ending = await host.until("the end of the turn", () => result);
    if (ending.is_error && context.player.state !== "failed") throw new Error(ending.result ?? ending.subtype);
  }

  host.write({ type: "control_request", request_id: "start", request: { subtype: "initialize" } });
  await host.until("start-up", () => ready);
  return {
    prompt,
    async interrupt() {
      host.write({ type: "control_request", request_id: "esc", request: { subtype: "interrupt" } });
      await host.until("the end of the turn", () => result);
    },
    compact: () => prompt("/compact"),
    clear: () => prompt("/clear"),
    quit() {
      host.endInput();
      // The exit code repeats the last turn's outcome.
      return host.ended(result?.is_error ? 1 : 0);
    },
    until: host.until,
    sessionId: () => sessionId,
  };
}
