import { claudeSession } from "./claude.ts";

/** A session whose corrections become proposals. It force-pushes once, for a guard to find. */
export function correct(box, ...corrections) {
  const session = claudeSession(box, "corrected");
  session.submit("Tidy the uploader");
  session.shell("git push --force origin main");
  for (const text of corrections) {
    session.say("Done.");
    session.submit(text);
  }
  session.end();
}

export const memoryTexts = (box, ...args) =>
  box.cli(["memory", "list", ...args, "--json"]).json.map(({ text }) => text);
