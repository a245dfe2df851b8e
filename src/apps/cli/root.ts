import type { Group } from "./command.ts";

export const ROOT: Group = {
  description: "Keeps a coding agent's state through compaction, and its user's rules from one session to the next.",
  examples: ["tidemark install-hooks", "tidemark status", "tidemark memory review"],
  commands: {
    "install-hooks": async () => (await import("./commands/install.ts")).installHooks,
    "uninstall-hooks": async () => (await import("./commands/install.ts")).uninstallHooks,
    "test-hooks": async () => (await import("./commands/install.ts")).testHooks,
    config: async () => (await import("./commands/config.ts")).config,

    status: async () => (await import("./commands/status.ts")).status,
    snapshot: async () => (await import("./commands/snapshot.ts")).snapshot,
    checkpoint: async () => (await import("./commands/checkpoint.ts")).checkpoint,
    resume: async () => (await import("./commands/resume.ts")).resume,
    memory: async () => (await import("./commands/memory/index.ts")).memory,
    guard: async () => (await import("./commands/guard.ts")).guard,
    fixes: async () => (await import("./commands/fixes.ts")).fixes,
    ack: async () => (await import("./commands/ack.ts")).ack,
    workflow: async () => (await import("./commands/workflow.ts")).workflow,
    init: async () => (await import("./commands/init.ts")).init,
    recall: async () => (await import("./commands/recall.ts")).recall,
    sessions: async () => (await import("./commands/sessions.ts")).sessions,
    explain: async () => (await import("./commands/explain.ts")).explain,
    doctor: async () => (await import("./commands/doctor.ts")).doctor,
    calibrate: async () => (await import("./commands/calibrate.ts")).calibrate,
    ui: async () => (await import("./commands/ui.ts")).ui,
    demo: async () => (await import("./commands/demo.ts")).demo,
    mcp: async () => (await import("./commands/mcp.ts")).mcp,
    completions: async () => (await import("./commands/completions.ts")).completions,
    hook: async () => (await import("./commands/hook.ts")).hook,
  },
};
