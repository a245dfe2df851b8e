// Drives `codex app-server`, the server that the terminal UI itself talks to.
import type { Context, Driver } from "../driver.ts";
import { oneShot } from "../one-shot.ts";
import { type Command, startPiped } from "../process.ts";
import { serveCodexModel } from "./codex-model.ts";

type Ending = { status: string; error?: { message: string } };
type HookRun = { eventName: string; status: string; entries: { kind: string; text: string }[] };
type Hook = { key: string; currentHash: string; trustStatus: string };
type Packet = {
  id?: number;
  method?: string;
  result?: unknown;
  error?: { message: string };
  params?: {
    threadId?: string;
    turn?: Ending;
    run?: HookRun;
    item?: { type: string; text?: string };
    error?: { message: string };
    message?: string;
    summary?: string;
  };
};

function command(origin: string, { options }: Context, args = ["app-server"]): Command {
  const provider = `name="stand-in",base_url="${origin}/v1",wire_api="responses",request_max_retries=0,stream_max_retries=0`;
  const settings = [
    'model_provider="stand-in"',
    `model_providers.stand-in={${provider}}`,
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "features.plugins=false", // It would fetch the vendor's catalogue.
    "tools.update_plan.enabled=true",
    ...(options.model ? [`model=${JSON.stringify(options.model)}`] : []),
  ];
  return {
    program: "codex",
    args: [...args, ...settings.flatMap((setting) => ["-c", setting])],
    env: { NO_COLOR: "1" },
    logLine: /^\d{4}-\d\d-\d\dT/,
  };
}

/** What the terminal UI would show of a notification. */
function shownLines({ method, params = {} }: Packet): (string | undefined)[] {
  if (method === "hook/completed" && params.run) {
    const { eventName, entries } = params.run;
    const visible = entries.filter(({ kind }) => kind !== "context");
    return visible.map(({ kind, text }) => `${eventName} hook ${kind}: ${text}`);
  }
  if (method === "item/completed") return params.item?.type === "agentMessage" ? [params.item.text] : [];
  return /error|warning/i.test(method ?? "") ? [params.error?.message ?? params.message ?? params.summary] : [];
}

export const codexCli: Driver = {
  limits: { window: 258_400, compactsAt: 244_800 },
  async start(context) {
    const { cwd, options } = context;
    let thread: { id: string; path?: string } = { id: "" };
    let ending: Ending | undefined;
    let lastId = 0;
    let running: string | undefined;
    const responses = new Map<number | undefined, Packet>();

    const origin = serveCodexModel(context, () => thread.id);
    if (options.scripted) return oneShot(context, (prompt) => command(origin, context, ["exec", prompt]));
    const host = startPiped<Packet>(context, command(origin, context), (packet) => {
      const { id, method, params } = packet;
      context.shown.push(...shownLines(packet).filter((line) => line !== undefined));
      if (!method) responses.set(id, packet);
      else if (id !== undefined) approve(id, method, params?.message);
      else if (method === "turn/completed" && params?.threadId === thread.id) ending = params.turn;
    });

    function approve(id: number, method: string, question?: string): void {
      context.approvals.push(question ?? method);
      host.write({
        id,
        result: method.includes("elicitation") ? { action: "accept", content: {} } : { decision: "accept" },
      });
    }

    async function call<Result>(method: string, params: object): Promise<Result> {
      const id = ++lastId;
      host.write({ id, method, params });
      const { result, error } = await host.until(`the answer to ${method}`, () => responses.get(id));
      if (error) throw new Error(`${method}: ${error.message}`);
      return result as Result;
    }

    /** Saves what the terminal UI saves when the user trusts the folder, and then all its hooks. */
    async function review(): Promise<void> {
      const save = (keyPath: string, value: object) =>
        call("config/batchWrite", { edits: [{ keyPath, value, mergeStrategy: "upsert" }], reloadUserConfig: true });
      await save("projects", { [cwd]: { trust_level: "trusted" } });
      if (options.trustHooks === false) return;
      const { data } = await call<{ data: { hooks: Hook[] }[] }>("hooks/list", { cwds: [cwd] });
      const waiting = data.flatMap(({ hooks }) => hooks).filter((hook) => /untrusted|modified/.test(hook.trustStatus));
      if (waiting.length === 0) return;
      await save(
        "hooks.state",
        Object.fromEntries(waiting.map((hook) => [hook.key, { trusted_hash: hook.currentHash }])),
      );
    }

    async function turn(method: string, params: object = {}): Promise<void> {
      ending = undefined;
      running = (await call<{ turn?: { id: string } }>(method, { threadId: thread.id, ...params })).turn?.id;
      const { status, error } = await host.until("the end of the turn", () => ending);
      if (status === "failed" && context.player.state !== "failed") throw new Error(error?.message ?? status);
    }

    await call("initialize", { clientInfo: { name: "tidemark-tests", version: "1" } });
    host.write({ method: "initialized" });
    await review();
    const settings = { cwd, approvalPolicy: "never", sandbox: "danger-full-access", threadId: options.resume };
    const opening = options.resume ? (options.fork ? "thread/fork" : "thread/resume") : "thread/start";
    ({ thread } = await call<{ thread: typeof thread }>(opening, settings));

    return {
      prompt: (text) => turn("turn/start", { input: [{ type: "text", text }] }),
      interrupt: () => turn("turn/interrupt", { turnId: running }),
      compact: () => turn("thread/compact/start"),
      async rewind(prompts) {
        const newest = { threadId: thread.id, limit: prompts, sortDirection: "desc" };
        const beforeTurnId = (await call<{ data: { id: string }[] }>("thread/turns/list", newest)).data.at(-1)?.id;
        ({ thread } = await call<{ thread: typeof thread }>("thread/revert", { threadId: thread.id, beforeTurnId }));
      },
      quit() {
        host.endInput();
        return host.ended();
      },
      until: host.until,
      sessionId: () => thread.id,
      transcriptPath: () => thread.path,
    };
  },
};
