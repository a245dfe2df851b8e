// Drives `opencode serve`, the server that the terminal UI itself talks to.
import { resolve } from "node:path";
import { type MessagesRequest, messagesResponse, messagesText, type NativeCall } from "../anthropic.ts";
import type { Context, Driver } from "../driver.ts";
import { oneShot } from "../one-shot.ts";
import { type Command, readLines, startPiped } from "../process.ts";
import type { ToolCall } from "../script.ts";

const PROVIDER = "stand-in";
const TITLE_MODEL = "titles";
const LIMIT = { context: 200_000, output: 32_000 };

type Message = {
  info: { id: string; role: string; error?: { name?: string; data?: { message?: string } } };
  parts: { type: string; text?: string }[];
};

function translate(call: ToolCall, cwd: string): NativeCall {
  switch (call.tool) {
    case "write":
      return { name: "write", input: { filePath: resolve(cwd, call.path), content: call.content } };
    case "read":
      return { name: "read", input: { filePath: resolve(cwd, call.path) } };
    case "shell":
      return { name: "bash", input: { command: call.command } };
    case "todo": {
      const todos = call.items.map(({ text, status }) => ({ content: text, status, priority: "medium" }));
      return { name: "todowrite", input: { todos } };
    }
    case "mcp":
      return { name: `${call.server}_${call.name}`, input: call.input ?? {} };
    case "subagent":
      return { name: "task", input: { description: "Scripted task", prompt: call.prompt, subagent_type: "general" } };
    case "native":
      return { name: call.name, input: call.input };
  }
}

function serveModel(context: Context): string {
  return context.serve(async (request) => {
    const body = (await request.json()) as MessagesRequest;
    if (body.model === TITLE_MODEL) return messagesResponse(body, { text: "Scripted session", usage: 100 });
    const kind = !body.tools?.length ? "compact" : request.headers.has("x-parent-session-id") ? "subagent" : "main";
    const answer = await context.player.answer(kind, messagesText(body), body);
    return messagesResponse(body, answer, (call) => [translate(call, context.cwd)]);
  });
}

function command(context: Context, model: string): Command {
  const provider = {
    npm: "@ai-sdk/anthropic",
    options: { baseURL: `${serveModel(context)}/v1`, apiKey: "stand-in" },
    models: { [model]: { limit: LIMIT }, [TITLE_MODEL]: { limit: LIMIT } },
  };
  return {
    program: "opencode",
    args: ["serve", "--hostname", "127.0.0.1", "--port", String(freePort()), "--print-logs", "--log-level", "WARN"],
    logLine: /^timestamp=|OPENCODE_SERVER_PASSWORD|^opencode server listening/,
    env: {
      // Merged over the user's files, which stay as they are.
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: `${PROVIDER}/${model}`,
        small_model: `${PROVIDER}/${TITLE_MODEL}`,
        enabled_providers: [PROVIDER],
        provider: { [PROVIDER]: provider },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // With a plugin present, start-up waits for an npm install. Even without the flag it must not leave loopback.
      npm_config_registry: `http://127.0.0.1:${freePort()}`,
      ...(context.options.npmOffline === false ? {} : { npm_config_offline: "true" }),
    },
  };
}

/** Given port 0, the host prefers 4096, where a developer's own clients would find it. */
function freePort(): number {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop(true);
  return port;
}

export const opencode: Driver = {
  limits: { window: LIMIT.context, compactsAt: LIMIT.context - LIMIT.output },
  async start(context) {
    const model = { providerID: PROVIDER, modelID: context.options.model ?? "scripted" };
    const served = command(context, model.modelID);
    if (context.options.scripted) return oneShot(context, (prompt) => ({ ...served, args: ["run", prompt] }));
    const host = startPiped(context, served);
    const origin = await host.until("its address", () => context.printed().match(/listening on (http:\S+)/)?.[1]);

    async function request(path: string, body?: object): Promise<Response> {
      const post = body && {
        method: "POST",
        body: JSON.stringify(body),
        headers: { "content-type": "application/json" },
      };
      const response = await fetch(origin + path, post);
      if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
      return response;
    }
    const call = <Result>(path: string, body?: object) =>
      host.during(
        `the answer to ${path}`,
        request(path, body).then((response) => response.json() as Result),
      );

    function onEvent({ type, properties }: { type: string; properties: Record<string, string> }): void {
      if (type === "tui.toast.show") context.shown.push(properties.message ?? "");
      if (type !== "permission.asked") return;
      context.approvals.push(properties.permission ?? "");
      request(`/permission/${properties.id}/reply`, { reply: "once" }).catch((fault) => context.faults.push(fault));
    }
    const events = await host.during("its event stream", request("/event"));
    if (!events.body) throw new Error("its event stream is empty");
    // The stream breaks when the host ends, which every wait notices by itself.
    readLines(events.body, (line) => line.startsWith("data:") && onEvent(JSON.parse(line.slice(5)))).catch(() => {});

    const sessionId = context.options.resume ?? (await call<{ id: string }>("/session", {})).id;
    return {
      async prompt(text) {
        const command = /^\/([\w-]+)$/.exec(text)?.[1];
        const { info, parts } = await (command
          ? call<Message>(`/session/${sessionId}/command`, {
              command,
              arguments: "",
              model: `${model.providerID}/${model.modelID}`,
            })
          : call<Message>(`/session/${sessionId}/message`, { model, parts: [{ type: "text", text }] }));
        context.shown.push(...parts.flatMap((part) => (part.type === "text" && part.text) || []));
        if (!info.error) return;
        context.shown.push(info.error.data?.message ?? JSON.stringify(info.error));
        if (context.player.state !== "failed" && info.error.name !== "MessageAbortedError")
          throw new Error(JSON.stringify(info.error));
      },
      interrupt: () => call(`/session/${sessionId}/abort`, {}),
      compact: () => call(`/session/${sessionId}/summarize`, model),
      async rewind(prompts) {
        const messages = await call<Message[]>(`/session/${sessionId}/message`);
        const first = messages.filter(({ info }) => info.role === "user").at(-prompts);
        await call(`/session/${sessionId}/revert`, { messageID: first?.info.id });
      },
      async quit() {
        // As leaving the terminal UI does, this waits for the plugins' dispose hooks. A signal alone would skip them.
        await call("/global/dispose", {});
        host.terminate();
        await host.ended(143);
      },
      until: host.until,
      sessionId: () => sessionId,
      transcriptPath: () => undefined,
    };
  },
};
