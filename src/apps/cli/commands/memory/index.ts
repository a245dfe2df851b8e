import type { Group } from "../../command.ts";

export const memory: Group = {
  description: "Review, add and search the rules that your agents are told",
  examples: ["tidemark memory mine", "tidemark memory review", 'tidemark memory add "Use pnpm, not npm"'],
  commands: {
    review: async () => (await import("./review.ts")).review,
    add: async () => (await import("./change.ts")).add,
    list: async () => (await import("./read.ts")).list,
    search: async () => (await import("./read.ts")).search,
    approve: async () => (await import("./change.ts")).approve,
    reject: async () => (await import("./change.ts")).reject,
    edit: async () => (await import("./change.ts")).edit,
    forget: async () => (await import("./forget.ts")).forget,
    stats: async () => (await import("./read.ts")).stats,
    propose: async () => (await import("./propose.ts")).propose,
    mine: async () => (await import("./mine.ts")).mine,
    export: async () => (await import("./transfer.ts")).exportCommand,
    import: async () => (await import("./transfer.ts")).importCommand,
    restore: async () => (await import("./transfer.ts")).restore,
    "install-hooks": async () => (await import("../install.ts")).installHooks,
    "uninstall-hooks": async () => (await import("../install.ts")).uninstallHooks,
    "test-hooks": async () => (await import("../install.ts")).testHooks,
  },
};
