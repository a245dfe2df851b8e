/** Nothing in a payload says whether a script runs the host, but its command line does. */
import { programName } from "../../shell/parse.ts";
import { parentCommand, parentReadsPipe } from "../shared/parent.ts";

/** Empty where the host is not seen to be the hook's parent. */
export function hostProcess(): { pid?: number; scripted?: boolean } {
  const [program = "", ...args] = parentCommand();
  if (programName(program) !== "copilot") return {};
  // An editor or an app drives it through one of these.
  const isServer = args.some((word) => /^--(?:acp|server|headless)$/.test(word));
  const scripted = !isServer && (args.some((word) => /^(?:-s?p|--prompt(?:=|$))/.test(word)) || parentReadsPipe());
  return { pid: process.ppid, scripted };
}
