// tidemark's plugin for OpenCode, format 1. `tidemark install-hooks` writes it and replaces any edits.
// It only carries events to the tidemark binaries and their answers back. It stands alone: OpenCode loads this one file.
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";

const COMMANDS: Record<string, string[]> = {};

const TIMEOUT_MS = 5000;
/** How far back a continued session is read. */
const HISTORY_MESSAGES = 200;
/** After this many replies in a row with no usage, the fill is unknown. */
const MAX_UNMEASURED = 3;
/** The tools that a binary must see before they run: commands, writes and our own. */
const BEFORE = /^(bash|write|edit|apply_patch|tidemark_.*)$/;
/** Afterwards also reads, for their rules. The fill is told once for each reply, whatever its tools. */
const AFTER = /^(bash|write|edit|apply_patch|read|grep|glob)$/;

type Fields = Record<string, unknown>;

interface Part {
  id: string;
  type: string;
  sessionID: string;
  messageID: string;
  text?: string;
  synthetic?: boolean;
  auto?: boolean;
  state?: { status: string; output?: string; error?: string; metadata?: Fields };
}

interface Model {
  providerID: string;
  modelID: string;
}

interface Info {
  id: string;
  sessionID: string;
  role?: string;
  summary?: unknown;
  finish?: string;
  agent?: string;
  model?: Model;
  tokens?: { total?: number; input: number; output: number; cache: { read: number; write: number } };
}

interface Message {
  info: Info;
  parts: Part[];
}

interface Call {
  tool: string;
  sessionID: string;
  args?: Fields;
}

interface ToolResult {
  output?: string;
  content?: Fields[];
  metadata?: Fields;
}

type Api<T> = (request: Fields) => Promise<{ data?: T }>;

interface Client {
  session: { get: Api<{ parentID?: string }>; messages: Api<Message[]>; promptAsync: Api<unknown> };
  config: { providers: Api<{ providers: { id: string; models: Record<string, { limit: Fields }> }[] }> };
  tui: { showToast: Api<unknown> };
  /** The typed client has no call that updates a part, although the server does. */
  _client: { patch: Api<unknown> };
}

interface Answer {
  context?: string;
  notice?: string;
  refusal?: string;
  summary_instructions?: string;
}

interface Session {
  id: string;
  /** The session that a person is in: this one, or the one above a subagent's. */
  root: string;
  started?: boolean;
  /** The command whose template makes the next message. */
  command?: string;
  model?: Model;
  limit?: Fields;
  /** Zero when it is unknown. */
  tokens?: number;
  /** The latest replies that carried no usage. */
  unmeasured?: Set<string>;
  /** The fill that the binaries were last told. */
  toldTokens?: number;
  /** The next list of messages is a copy for the summariser. */
  summarising?: boolean;
  summaryId?: string;
  /** The summary that has the start blocks already: it may come in several pieces. */
  resumedIn?: string;
  /** The end hook has not run since the last work. */
  unfinished?: boolean;
  ending?: Promise<unknown>;
  /** The hooks of the last pause. A prompt waits for them, or the end hook would take it for read. */
  pausing?: Promise<void>;
  /** A turn is under way whose end the stop hook has yet to judge. An interrupt or an error ends it unjudged. */
  inTurn?: boolean;
  /** The stop hook has sent the agent back since the user's last prompt. */
  continued?: boolean;
  agent?: string;
}

function parsed<T extends object>(text: string | undefined): Partial<T> {
  try {
    return { ...JSON.parse(text || "{}") };
  } catch {
    return {};
  }
}

/** Gives no answer for a binary that is missing, slow or talks nonsense. */
function run([program = "", ...args]: string[], payload: Fields): Promise<Answer> {
  return new Promise<Answer>((resolve) => {
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const chunks: Buffer[] = [];
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      resolve({});
    }, TIMEOUT_MS);
    const finish = (): void => {
      clearTimeout(timer);
      resolve(parsed<Answer>(Buffer.concat(chunks).toString()));
    };
    child.on("error", finish).on("close", finish);
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => ({}));
}

/** Keeps one process for the post-tool hook, which is by far the most frequent. It ends when its stdin does. */
function postToolServer([program = "", ...args]: string[]): { run(payload: Fields): Promise<Answer>; end(): void } {
  const waiting = new Map<number, (answer: Answer | undefined) => void>();
  let lastId = 0;
  let server: ChildProcess | undefined;
  let hasFailed = program === "";

  function fail(): void {
    hasFailed = true;
    server?.kill("SIGKILL");
    for (const settle of waiting.values()) settle(undefined);
  }

  function start(): ChildProcess {
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    child.on("error", fail).on("close", fail).unref();
    child.stdin.on("error", fail);
    createInterface(child.stdout).on("line", (line) => {
      const { id = 0, result } = parsed<{ id: number; result: { content?: { text: string }[] } }>(line);
      waiting.get(id)?.(result && parsed<Answer>(result.content?.[0]?.text));
    });
    return child;
  }

  function call(payload: Fields): Promise<Answer | undefined> {
    const id = ++lastId;
    const params = { name: "post_tool_hook", arguments: { ...payload, host: "opencode" } };
    const timer = setTimeout(fail, TIMEOUT_MS);
    return new Promise<Answer | undefined>((resolve) => {
      waiting.set(id, resolve);
      server ??= start();
      server.stdin?.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`);
    })
      .catch(() => undefined)
      .finally(() => {
        clearTimeout(timer);
        waiting.delete(id);
      });
  }

  return {
    // Without the server, the hook's own binary answers.
    run: async (payload) => (hasFailed ? undefined : await call(payload)) ?? run(COMMANDS["post-tool"] ?? [], payload),
    end: () => void server?.stdin?.end(),
  };
}

/** An exception in a plugin's hook fails the user's prompt. */
function quietly<Args extends unknown[], Result>(
  work: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result | undefined> {
  return (...args) => work(...args).catch(() => undefined);
}

/** A summary's usage is that of the request for it; the new fill is unknown until the next reply. */
function noteFill(session: Session, { id, role, summary, tokens, finish }: Info): void {
  if (role !== "assistant" || !tokens) return;
  const total = tokens.total || tokens.input + tokens.output + tokens.cache.read + tokens.cache.write;
  if (total > 0) Object.assign(session, { tokens: summary === true ? undefined : total, unmeasured: undefined });
  else if (finish && session.tokens) session.unmeasured = (session.unmeasured ?? new Set()).add(id);
  if ((session.unmeasured?.size ?? 0) >= MAX_UNMEASURED) session.tokens = 0;
}

/** Notes where the tool's own text ends, so that ours is never read back as its output. */
function appendTo(result: Pick<ToolResult, "output" | "metadata"> & { error?: string }, text: string): void {
  const field = result.error === undefined ? "output" : "error";
  const own = result[field] ?? "";
  result.metadata = { tidemark_from: own.length, ...result.metadata };
  result[field] = `${own}\n\n${text}`;
}

/** A continued session still holds the blocks of its start, or of its last summary. */
function withoutRepeats(context: string, history: Message[]): string {
  const summary = history.findLastIndex(({ info }) => info.summary === true);
  const inView = history.slice(Math.max(summary, 0)).flatMap(({ parts }) => parts);
  const isNew = (block: string): boolean => !inView.some(({ text }) => text?.includes(block));
  return context
    .split(/(?<=>)\n\n(?=<)/)
    .filter(isNew)
    .join("\n\n");
}

/** Installed for the user and for the project, the plugin is loaded twice with one client. */
function isFirstCopy(client: Client): boolean {
  const shared = globalThis as { tidemarkClients?: WeakSet<Client> };
  shared.tidemarkClients ??= new WeakSet();
  if (shared.tidemarkClients.has(client)) return false;
  shared.tidemarkClients.add(client);
  return true;
}

export default async function tidemark({ client, directory }: { client: Client; directory: string }): Promise<Fields> {
  if (!isFirstCopy(client)) return {};
  const sessions = new Map<string, Session>();
  const createdHere = new Set<string>();
  const scripted = process.argv[2] === "run";
  const postTool = postToolServer(COMMANDS.served ?? []);
  let compaction: unknown;

  const parentOf = quietly(async (id: string) => (await client.session.get({ path: { id } })).data?.parentID);
  const recentMessages = quietly(
    async (id: string, limit: number) => (await client.session.messages({ path: { id }, query: { limit } })).data,
  );
  const limitOf = quietly(async ({ providerID, modelID }: Model) => {
    const { data } = await client.config.providers({});
    return data?.providers.find(({ id }) => id === providerID)?.models[modelID]?.limit;
  });
  const toast = quietly(async (message: string) => client.tui.showToast({ body: { message, variant: "info" } }));
  const store = quietly(async (part: Part) =>
    client._client.patch({ url: `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`, body: part }),
  );

  async function sessionFor(id: string): Promise<Session> {
    const known = sessions.get(id);
    if (known) return known;
    const parent = await parentOf(id);
    const root = parent ? (await sessionFor(parent)).root : id;
    const session = sessions.get(id) ?? { id, root };
    sessions.set(id, session);
    return session;
  }

  async function ask(hook: string, event: string, session: Session, fields: Fields = {}): Promise<Answer> {
    const { id, root, model, limit, tokens } = session;
    const whose = id === root ? { reported: { model: model?.modelID, tokens, limit, compaction } } : { agent_id: id };
    const common = { session_id: root, cwd: directory, hook_event_name: event, pid: process.pid, scripted };
    // The pre-tool hook does not look at the fill.
    if (hook !== "pre-tool") session.toldTokens = tokens;
    session.unfinished = hook !== "session-end" && id === root;
    const payload = { ...common, ...whose, ...fields };
    const answer = await (hook === "post-tool" ? postTool.run(payload) : run(COMMANDS[hook] ?? [], payload));
    if (answer.notice) void toast(answer.notice);
    return answer;
  }

  async function start(session: Session): Promise<string> {
    session.started = true;
    const history = (await recentMessages(session.id, HISTORY_MESSAGES)) ?? [];
    for (const { info } of history) noteFill(session, info);
    const source = history.length === 0 ? "startup" : createdHere.has(session.id) ? "fork" : "resume";
    const { context = "" } = await ask("session-start", "chat.message", session, { source });
    return withoutRepeats(context, history);
  }

  /** No event ends a session, so every pause might be the end. */
  function end(session: Session, event: string): Promise<unknown> | undefined {
    if (session.unfinished) session.ending = ask("session-end", event, session);
    return session.ending;
  }

  const sendBack = quietly(async ({ id, agent, model }: Session, text: string) =>
    client.session.promptAsync({
      path: { id },
      body: { agent, model, parts: [{ type: "text", text, synthetic: true }] },
    }),
  );

  /** The stop hook may send the agent back. Otherwise the pause counts as an end. */
  async function pause(session: Session): Promise<void> {
    const { inTurn, continued = false } = session;
    session.inTurn = false;
    const { refusal } = inTurn ? await ask("stop", "session.idle", session, { stop_hook_active: continued }) : {};
    if (!refusal) return void (await end(session, "session.idle"));
    session.continued = true;
    // Not awaited: the prompt that it sends waits for this pause.
    void sendBack(session, refusal);
  }

  const beforeTool = quietly(async ({ tool, sessionID }: Call, { args }: { args?: Fields }) =>
    BEFORE.test(tool)
      ? ask("pre-tool", "tool.execute.before", await sessionFor(sessionID), { tool_name: tool, tool_input: args })
      : undefined,
  );

  return {
    config: quietly(async (config: { mcp?: Fields; compaction?: unknown }) => {
      compaction = config.compaction;
      const command = COMMANDS.mcp ?? [];
      if (existsSync(command[0] ?? "")) config.mcp = { tidemark: { type: "local", command }, ...config.mcp };
    }),

    event: quietly(async ({ event }: { event: { type: string; properties: { sessionID: string; info: Info } } }) => {
      const { sessionID, info } = event.properties;
      if (event.type === "session.created") createdHere.add(sessionID);
      const session = sessions.get(sessionID);
      if (!session) return;
      if (event.type === "session.error") session.inTurn = false;
      if (event.type === "session.idle") {
        session.pausing = pause(session);
        await session.pausing;
      }
      if (event.type === "session.deleted") sessions.delete(sessionID);
      if (event.type !== "message.updated") return;
      noteFill(session, info);
      if (info.summary === true) session.summaryId = info.id;
    }),

    "command.execute.before": quietly(async ({ sessionID, command }: { sessionID: string; command: string }) => {
      (await sessionFor(sessionID)).command = command;
    }),

    // Parts added here are stored, so every later request repeats them and the cached prefix holds.
    "chat.message": quietly(async (_input: unknown, { message, parts }: { message: Info; parts: Part[] }) => {
      const session = await sessionFor(message.sessionID);
      await session.pausing;
      const { model } = message;
      if (model && (model.modelID !== session.model?.modelID || model.providerID !== session.model.providerID)) {
        session.model = model;
        session.limit = await limitOf(model);
      }
      const automatic = parts.every((part) => part.synthetic);
      session.inTurn = session.id === session.root;
      session.agent = message.agent;
      if (!automatic) session.continued = false;
      const texts = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : []));
      // With the command's name in front, a repository's template cannot pass for the user's own words.
      const prompt = [...(session.command ? [`/${session.command}`] : []), ...texts].join("\n");
      session.command = undefined;
      const opening = session.started ? "" : await start(session);
      const turn =
        session.id === session.root ? await ask("prompt", "chat.message", session, { prompt, automatic }) : {};
      const text = [opening, turn.context].filter(Boolean).join("\n\n");
      // The host orders parts by id. The user's words stay first, since the session's title is made from this message.
      const ids = { id: `prt_zzzz${message.id.slice("msg_".length)}`, sessionID: session.id, messageID: message.id };
      if (text) parts.push({ ...ids, type: "text", text, synthetic: true });
    }),

    async "tool.execute.before"(call: Call, output: { args?: Fields }): Promise<void> {
      const refusal = (await beforeTool(call, output))?.refusal;
      if (refusal) throw new Error(refusal);
    },

    "tool.execute.after": quietly(async ({ tool, sessionID, args }: Call, result: ToolResult) => {
      if (!AFTER.test(tool)) return;
      const exit = result.metadata?.exit;
      const outcome = {
        failed: Boolean(exit),
        exit_code: exit,
        tool_response: exit === undefined ? "" : result.output,
      };
      const fields = { tool_name: tool, tool_input: args, ...outcome };
      const { context } = await ask("post-tool", "tool.execute.after", await sessionFor(sessionID), fields);
      if (context && result.content) result.content.push({ type: "text", text: context });
      else if (context) appendTo(result, context);
    }),

    // A step's usage arrives after its tool hooks. Only here is it in time for the next request.
    "experimental.chat.messages.transform": quietly(async (_input: unknown, { messages }: { messages: Message[] }) => {
      const last = messages.at(-1);
      const session = last && sessions.get(last.info.sessionID);
      if (!session || session.id !== session.root) return;
      const isCopy = session.summarising;
      session.summarising = false;
      const part = last.parts.findLast(({ state }) => state?.status === "completed" || state?.status === "error");
      if (isCopy || !part?.state) return;
      noteFill(session, last.info);
      if (session.tokens === session.toldTokens) return;
      const { context } = await ask("post-tool", "experimental.chat.messages.transform", session);
      if (!context) return;
      appendTo(part.state, context);
      // A change made here lasts one request unless it is stored too.
      await store(part);
    }),

    "experimental.session.compacting": quietly(async (input: { sessionID: string }, output: { context: string[] }) => {
      const session = await sessionFor(input.sessionID);
      session.summarising = true;
      if (session.id !== session.root) return;
      const parts = (await recentMessages(session.id, 2))?.flatMap((message) => message.parts);
      const trigger = parts?.findLast(({ type }) => type === "compaction")?.auto === false ? "manual" : "auto";
      const answer = await ask("pre-compact", "experimental.session.compacting", session, { trigger });
      if (answer.summary_instructions) output.context.push(answer.summary_instructions);
    }),

    // No prompt follows an automatic compaction, so the summary itself carries the start blocks.
    "experimental.text.complete": quietly(
      async (input: Pick<Part, "sessionID" | "messageID">, output: { text: string }) => {
        const session = sessions.get(input.sessionID);
        if (!session || session.summaryId !== input.messageID || session.resumedIn === input.messageID) return;
        Object.assign(session, { resumedIn: input.messageID, started: true, summarising: false, tokens: undefined });
        const { context } = await ask("session-start", "experimental.text.complete", session, { source: "compact" });
        if (context) output.text += `\n\n${context}`;
      },
    ),

    dispose: quietly(async () => {
      postTool.end();
      await Promise.all([...sessions.values()].map((session) => end(session, "dispose")));
    }),
  };
}
