import type { Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import type { HookName } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";

export const INSTALL_SCOPES = ["user", "project"] as const;
export type InstallScope = (typeof INSTALL_SCOPES)[number];

/** Seconds that a host waits for a hook. */
export const HOOK_TIMEOUT = 5;

export interface InstallPlace {
  scope: InstallScope;
  root: string;
  env: Env;
}

/** What to wire: each command as a program's absolute path and its arguments. */
export interface Wiring {
  hooks: Record<HookName, string[]>;
  mcp: string[];
  /** Also show the status line. */
  statusline?: boolean;
  /** Also let the agent call tidemark's MCP tools without asking, where that takes a permission rule. */
  allowTools?: boolean;
  /** Let the MCP server answer the post-tool hook, where the agent can. */
  mcpHooks?: boolean;
}

/** One file of an agent's. Both changes are pure, and throw a `UserError` on text that they cannot parse. */
export interface SettingsFile {
  path: string;
  /** Undefined stands for a file that does not exist. Adding twice changes nothing. */
  add(text: string | undefined, wiring: Wiring): string;
  /** Returns `text` itself when nothing in it is ours, and undefined when nothing else is left. `original` is the backup's. */
  remove(text: string, original?: string): string | undefined;
  /** Removing gives back the very text that was there, so a copy would only spread the secrets in it. */
  noBackup?: boolean;
  /** Folders that go with the file if nothing else is in them, innermost first. */
  folders?: string[];
}

/** A hook as read back from an agent's settings. */
export interface WiredHook {
  hook: HookName;
  /** The host's name for the event. */
  event: string;
  file: string;
  /** How the host starts it, through a shell if it uses one. */
  argv: string[];
  /** The tidemark binary that it ends up running. */
  program: string;
  /** The tools that it is wired for, as a regular expression. Undefined: all of them. */
  matcher?: string;
  /** `argv` starts the MCP server, and the hook is a call to it. */
  served?: boolean;
}

export interface Sample {
  sessionId: string;
  cwd: string;
}

/** All that the CLI needs to know about one agent beyond its `Host`. No hook binary includes it. */
export interface Installer {
  host: Host;
  /** The agent's command. */
  program: string;
  /** The agent's own folder, which shows that it has been used here. */
  configDir(env: Env): string;
  files(place: InstallPlace): SettingsFile[];
  wired(place: InstallPlace): WiredHook[];
  /** Files in which an earlier release left entries that the agent does not read. */
  formerFiles?(place: InstallPlace): SettingsFile[];
  /** What the user still has to do or know after installing. `before` is what was wired until then. */
  notes(place: InstallPlace, wiring: Wiring, before?: WiredHook[]): string[];
  /** Settings of the agent's under which hooks may not work, each with its remedy. */
  cautions?(place: InstallPlace): string[];
  /** What keeps the host from running hooks that are wired (trust, a switch that is off), each with its remedy. */
  problems?(place: InstallPlace): string[];
  /** The agent loads tidemark as a plugin, whose hooks are in no settings file. */
  hasPlugin?(place: InstallPlace): boolean;
  /** A payload such as the host would send for this event. */
  samplePayload(hook: HookName, event: string | undefined, sample: Sample): Json;
  /** What the agent would make of a payload for a `served` hook. The default is the payload, with the agent's name as `host`. */
  servedInput?(payload: Json): Json;
  /** The arguments that start the agent with a first prompt. */
  launchArgs(prompt: string): string[];
}

export function servedInputFor({ host, servedInput }: Installer, payload: Json): Json {
  return servedInput?.(payload) ?? { ...payload, host: host.name };
}
