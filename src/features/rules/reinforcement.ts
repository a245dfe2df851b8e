import type { Parts } from "../../knowledge/rules/index-file.ts";
import { openIndex } from "../../knowledge/rules/open.ts";
import { withBody } from "../../knowledge/rules/rule-index.ts";
import type { Config } from "../../workspace/config/keys.ts";
import type { Feature, HookContext } from "../feature.ts";
import { tellOnce } from "../problems.ts";

const FULL_BUDGET = 600;
const TOP_BUDGET = 100;
/** Without it a cloned repository would speak as the user. The text of the `full` profile is fixed. */
const SOURCE = "From this repository's rule files:";

/** Reminders of the quality framework, so they follow its switches. */
function builtInRules(config: Config): Parts["markers"] {
  if (config.profile === "quiet") return [];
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
  return texts.flatMap((text, rank) => (text ? { rank, text } : []));
}

function isFullSetDue({ workspace, journal, reading }: HookContext): boolean {
  const every = workspace.config["reinforcement.full_every_tokens"];
  const last = journal.state.fullRulesAt;
  return every === 0 || last === undefined || Math.abs((reading().tokens ?? last) - last) >= every;
}

export const reinforcement: Feature = {
  name: "reinforcement",
  async run(context) {
    const { config } = context.workspace;
    if (!config["reinforcement.enabled"] && !config["rules.enabled"]) return undefined;
    const index = await context.once(openIndex);
    const problems = tellOnce(context, index?.header.problems ?? [], "The other rules apply.");
    if (!config["reinforcement.enabled"]) return problems;
    const markers = (index?.header.hasMarkers && withBody(index, (body) => body.part("markers"))) || [];
    const full = isFullSetDue(context);
    const rules = markers.length > 0 ? markers : builtInRules(config);
    if (rules.length === 0) return problems;
    return {
      ...problems,
      block: {
        tag: "quality-reinforcement",
        budget: full ? FULL_BUDGET : TOP_BUDGET,
        reason:
          markers.length > 0
            ? `every prompt: ${full ? "all" : "the top"} rule markers`
            : "every prompt: the built-in rules",
        sections: [{ title: config.profile === "quiet" ? SOURCE : undefined, items: rules }],
        delivered() {
          if (!full || config["reinforcement.full_every_tokens"] === 0) return;
          context.journal.append({ k: "full-rules", tokens: context.reading().tokens ?? 0 });
        },
      },
    };
  },
};
