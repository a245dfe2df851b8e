import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Agent, Context, Driver } from "./driver.ts";
import { createPlayer } from "./player.ts";
import type { ModelRequest, Setup, Turn } from "./script.ts";

export type Run = {
  readonly requests: ModelRequest[];
  /** The current session's; /clear changes both. */
  readonly sessionId: string;
  readonly transcriptPath: string | undefined;
  /** What the user was shown: answers, hooks' messages, errors. In a terminal, each distinct row once. */
  readonly output: string;
  /** The tools for which the host asked the user's permission. */
  readonly approvals: string[];
};

export type Session = Run & {
  /** Plays one turn, to its end or to a `hang`, and gives its requests. */
  send(turn: Turn): Promise<ModelRequest[]>;
  /** Ends a turn that hangs, as Esc does. */
  interrupt(): Promise<void>;
  /** Waits for something that comes in its own time, such as a line in the transcript. */
  waitFor(what: string, condition: () => unknown): Promise<void>;
  /** The same for something that the user is shown, such as the status line. */
  waitForOutput(expected: string | RegExp): Promise<void>;
  /** Leaves as a user would, so that end hooks run. A session that hangs can only be killed, and is. */
  close(): Promise<void>;
  /** SIGKILL: no end hook runs. */
  kill(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
};

function createContext(setup: Setup, cleanUps: (() => unknown)[]): Context {
  const [home, cwd] = [realpathSync(setup.home), realpathSync(setup.cwd)];
  const scratch = mkdtempSync(join(tmpdir(), "agent-"));
  cleanUps.push(() => rmSync(scratch, { recursive: true, force: true }));
  const faults: unknown[] = [];
  return {
    home,
    cwd,
    env: setup.env ?? {},
    options: setup.options ?? {},
    scratch,
    player: createPlayer(),
    shown: [],
    approvals: [],
    faults,
    printed: () => "",
    onEnd: (cleanUp) => void cleanUps.push(cleanUp),
    serve(fetch) {
      const error = (fault: Error) => {
        faults.push(fault);
        return new Response(fault.message, { status: 400 });
      };
      const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch, error });
      // Not awaited: a request that hangs would keep it pending.
      cleanUps.push(() => void server.stop(true));
      return server.url.origin;
    },
  };
}

function lastLines(text: string): string {
  const lines = text.trimEnd().split("\n").slice(-60);
  return lines.map((line) => line.slice(0, 600)).join("\n");
}

async function play(agent: Agent, { player }: Context, turn: Turn): Promise<void> {
  if (player.state === "hanging") throw new Error("the last turn still hangs");
  player.startTurn("prompt" in turn ? (turn.replies ?? []) : []);
  if ("compact" in turn) {
    await agent.compact();
    const summarised = player.requests.some((request) => request.turn === player.turn && request.kind === "compact");
    if (!summarised) throw new Error("it did not compact");
  } else if ("clear" in turn) {
    if (!agent.clear) throw new Error("this driver cannot clear");
    await agent.clear();
    player.forgetUsage();
  } else if ("rewind" in turn) {
    if (!agent.rewind) throw new Error("this driver cannot rewind");
    await agent.rewind(turn.rewind);
  } else {
    await Promise.race([agent.prompt(turn.prompt), player.hung]);
  }
}

export async function startSession(name: string, driver: Driver, setup: Setup): Promise<Session> {
  const cleanUps: (() => unknown)[] = [];
  const context = createContext(setup, cleanUps);
  const { player } = context;
  let ending: Promise<void> | undefined;

  function end(): Promise<void> {
    ending ??= (async () => {
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
    })();
    return ending;
  }

  /** A step that fails ends the session, and says what the host printed. */
  async function step<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (ending) throw new Error("the session has ended");
      return await work();
    } catch (cause) {
      const when = player.turn < 0 ? "at start-up" : `in turn ${player.turn}`;
      const reason = cause instanceof Error ? cause.message : String(cause);
      const printed = lastLines(context.printed());
      await end();
      throw new Error(`${name}, ${when}: ${reason}\nThe host printed:\n${printed}`, { cause });
    }
  }

  const agent = await step(() => driver.start(context));
  const output = () => context.shown.join("\n");
  async function waitFor(what: string, condition: () => unknown): Promise<void> {
    await step(() => agent.until(what, condition));
  }
  return {
    requests: player.requests,
    approvals: context.approvals,
    get sessionId() {
      return agent.sessionId();
    },
    get transcriptPath() {
      return agent.transcriptPath();
    },
    get output() {
      return output();
    },
    async send(turn) {
      await step(() => play(agent, context, turn));
      return player.requests.filter((request) => request.turn === player.turn);
    },
    interrupt: () =>
      step(async () => {
        if (!agent.interrupt) throw new Error("this driver cannot interrupt");
        player.state = "failed";
        await agent.interrupt();
      }),
    waitFor,
    waitForOutput(expected) {
      const isShown = () => (typeof expected === "string" ? output().includes(expected) : expected.test(output()));
      return waitFor(`the output ${expected}`, isShown);
    },
    async close() {
      if (!ending && player.state !== "hanging") await step(() => agent.quit());
      await end();
    },
    kill: end,
    [Symbol.asyncDispose]: end,
  };
}
