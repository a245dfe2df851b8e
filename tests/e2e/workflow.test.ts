import { expect, test } from "bun:test";
import { block, sandbox } from "../support/sandbox.ts";
import { workflowText } from "../support/workflow.ts";
import { runAgent } from "./harness/index.ts";

test("Claude Code hears that its workflow is stale, and gets it back after a compaction", async () => {
  const stamp = new Date().toISOString();
  using box = sandbox({ files: { "ORCHESTRATION.yaml": workflowText({ stamp }) } });
  box.cli(["config", "set", "profile", "full"]);
  expect(box.cli(["install-hooks", "--cli", "claude-code"]).status).toBe(0);
  const content = workflowText({ stamp, phase: 3, next: "Switch the refund job over" });
  const replies = [
    { tool: "read", path: "ORCHESTRATION.yaml" },
    { tool: "write", path: "ORCHESTRATION.yaml", content },
  ];
  const { requests } = await runAgent("claude-code", {
    home: box.home,
    cwd: box.cwd,
    turns: [{ prompt: "Carry on with billing", replies }, { compact: true }, { prompt: "go on" }],
  });
  expect(requests[0].text).toContain("Workflow billing-v2");
  expect(requests[1].text).not.toContain("<workflow-stale>");
  expect(block(requests[2].text, "workflow-stale")).toContain("has moved");
  const resumption = block(requests.at(-1).text, "resumption-context");
  for (const fact of ["phase 3", "Switch the refund job over", "in cents"]) expect(resumption).toContain(fact);
  expect(box.log()).toBe("");
}, 120_000);
