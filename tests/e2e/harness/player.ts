import type { ApiError, ModelRequest, Reply, RequestKind, ToolCall } from "./script.ts";

/** The fill that is reported before a reply names one, and again after a compaction. */
export const BASE_USAGE = 20_000;
export const SUMMARY = "The stand-in model's summary of the conversation so far.";

export type Answer = ({ text: string } | ToolCall | { error: ApiError }) & { usage: number };
export type Player = ReturnType<typeof createPlayer>;

type Thread = { replies: Reply[]; usage: number };

/** Hands out a script's replies, one for each request, and records the requests. */
export function createPlayer() {
  const main: Thread = { replies: [], usage: BASE_USAGE };
  let subagent: Thread = { replies: [], usage: BASE_USAGE };
  let hang = Promise.withResolvers<void>();

  const player = {
    requests: [] as ModelRequest[],
    turn: -1,
    /** How far the model has come in this turn. */
    state: "unasked" as "unasked" | "working" | "answered" | "failed" | "hanging",
    /** Resolves when a request meets a `hang`. */
    hung: hang.promise,

    startTurn(replies: Reply[]): void {
      player.turn++;
      player.state = "unasked";
      hang = Promise.withResolvers<void>();
      player.hung = hang.promise;
      main.replies = [...replies];
    },

    forgetUsage(): void {
      main.usage = BASE_USAGE;
    },

    async answer(kind: RequestKind, text: string, body: unknown): Promise<Answer> {
      player.requests.push({ turn: Math.max(player.turn, 0), kind, time: performance.now(), text, body });
      if (kind === "compact") {
        const { usage } = main;
        player.forgetUsage();
        return { text: SUMMARY, usage };
      }
      const thread = kind === "main" ? main : subagent;
      const reply = thread.replies[0] ?? { text: "Done." };
      // An error stays for the rest of the turn, so that a retry meets it too.
      if (!("error" in reply)) thread.replies.shift();
      thread.usage = reply.usage ?? thread.usage;
      if ("hang" in reply) {
        player.state = "hanging";
        hang.resolve();
        return new Promise(() => {});
      }
      if (kind === "main") player.state = "tool" in reply ? "working" : "error" in reply ? "failed" : "answered";
      if ("tool" in reply && reply.tool === "subagent") {
        subagent = { replies: [...(reply.replies ?? [])], usage: BASE_USAGE };
      }
      return { ...reply, usage: thread.usage };
    },
  };
  return player;
}
