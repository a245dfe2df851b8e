import { type Marker, readRules } from "../../knowledge/team/markers.ts";
import type { Config } from "../../workspace/config/keys.ts";
import type { Feature, HookContext } from "../feature.ts";
import { tellOnce } from "../problems.ts";

const FULL_BUDGET = 600;
const TOP_BUDGET = 100;

/** Reminders of the quality framework, so they follow its switches. */
function builtInRules(config: Config): Marker[] {
  const framework = config["quality.enabled"];
  const texts = [
    "Keep to the user's constraints and remembered rules.",
    framework &&
      config["quality.principles"] === null &&
      "The user decides (P-020). Never mislead (P-022). No nested subagents (P-003).",
    framework &&
      config["quality.gate"] === null &&
      `Review your own work first; the quality gate is ${config["quality.threshold"]}.`,
  ];
  return texts.flatMap((content, rank) => (content ? { rank, content } : []));
}

function isFullSetDue({ workspace, journal, reading }: HookContext): boolean {
  const every = workspace.config["reinforcement.full_every_tokens"];
  const last = journal.state.fullRulesAt;
  return every === 0 || last === undefined || Math.abs((reading().tokens ?? last) - last) >= every;
}

export const reinforcement: Feature = {
  name: "reinforcement",
  run(context) {
    const { config, root } = context.workspace;
    if (!config["reinforcement.enabled"]) return undefined;
    const { markers, problems } = readRules(root);
    const full = isFullSetDue(context);
    const rules = markers.length > 0 ? markers : builtInRules(config);
    return {
      ...tellOnce(context, problems, "The other rules apply."),
      block: {
        tag: "quality-reinforcement",
        budget: full ? FULL_BUDGET : TOP_BUDGET,
        reason:
          markers.length > 0
            ? `every prompt: ${full ? "all" : "the top"} rule markers`
            : "every prompt: the built-in rules",
        sections: [{ items: rules.map(({ content, rank }) => ({ text: content, rank })) }],
        delivered() {
          if (!full || config["reinforcement.full_every_tokens"] === 0) return;
          context.journal.append({ k: "full-rules", tokens: context.reading().tokens ?? 0 });
        },
      },
    };
  },
};
