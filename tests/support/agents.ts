import { expect } from "bun:test";
import { AGENT_PATH } from "../e2e/harness/index.ts";
import { sandbox } from "./sandbox.ts";

/** A sandbox where a plain `install-hooks` has found every agent, in the full profile. */
export function withAllAgents(options) {
  const box = sandbox(options);
  const { stderr, json } = box.cli(["install-hooks", "--json"], { env: { PATH: AGENT_PATH } });
  expect(stderr).toBe("");
  box.cli(["config", "set", "profile", "full"]);
  return Object.assign(box, { place: { home: box.home, cwd: box.cwd }, wired: json.agents.map(({ host }) => host) });
}

/** Every block with this tag that the model read in a request, in either markup. */
export function blocks({ text }, tag) {
  return text.match(new RegExp(`[<[]${tag}(?: [^\\n]*)?[>\\]]\\n[\\s\\S]*?[<[]/${tag}[>\\]]`, "g")) ?? [];
}
