/** Our MCP server's table in `config.toml`. All other text stays as it is. */
import { isDeepStrictEqual } from "node:util";
import { parse, patch } from "@decimalturn/toml-patch";
import { stringify } from "smol-toml";
import { UserError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { asArray, asObject, asString, isObject, type Json } from "../../lib/json.ts";
import { parseToml } from "../../lib/toml.ts";
import { programName } from "../../shell/parse.ts";
import type { SettingsFile } from "../shared/installer.ts";
import { wrongShape } from "../shared/json-settings.ts";

const OWN_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*["']?tidemark["']?\s*[.\]]/;

/** The host starts a server with few variables. These say where the agents keep their sessions, and what is switched off. */
const VARIABLES = [
  "CODEX_HOME",
  "CLAUDE_CONFIG_DIR",
  "GEMINI_CLI_HOME",
  "COPILOT_HOME",
  "QWEN_HOME",
  "QWEN_RUNTIME_DIR",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "TIDEMARK_HOME",
  "TIDEMARK_DISABLE",
  "TIDEMARK_ENABLED",
  "TIDEMARK_PROJECT",
  "TIDEMARK_MEMORY_ENABLED",
  "TIDEMARK_RECALL_ENABLED",
  "TIDEMARK_RECALL_RETENTION_DAYS",
  "TIDEMARK_REDACTION_PATTERNS",
];

function serverIn(config: Json): unknown {
  return asObject(config.mcp_servers).tidemark;
}

/** The config with `server` for ours, as plain data. An empty table of servers is the same as none. */
function withServer(config: Json, server: unknown): unknown {
  const mcp_servers = { ...asObject(config.mcp_servers), tidemark: server };
  return JSON.parse(
    JSON.stringify({ ...config, mcp_servers }, (_, value) => (typeof value === "bigint" ? `${value}` : value)),
  );
}

/** The first edit that changes our server to `server` and nothing else. */
function checkedEdit(text: string, path: string, server: Json | undefined, edits: (() => string)[]): string {
  const wanted = withServer(parseToml(text, path), server);
  for (const edit of edits) {
    try {
      const edited = edit();
      const config = parseToml(edited, path);
      if (isDeepStrictEqual(withServer(config, serverIn(config)), wanted)) return edited;
    } catch {
      // This way does not suit how the file is written; the next may.
    }
  }
  throw new UserError(
    `${path}: cannot edit mcp_servers as it is written. Give each server a [mcp_servers.NAME] table and run the command again. Nothing was changed.`,
  );
}

function patched(text: string, server: Json | undefined): string {
  const config: Json = parse(text);
  const servers = asObject(config.mcp_servers);
  if (server) servers.tidemark = server;
  else delete servers.tidemark;
  return patch(text, { ...config, mcp_servers: servers });
}

function appended(text: string, server: Json): string {
  return `${text}${text === "" ? "" : "\n"}${stringify({ mcp_servers: { tidemark: server } }).trim()}\n`;
}

/** Undoes `appended`, also once the host has added tables of its own. Comment lines stay. */
function withoutTables(text: string): string {
  const kept: string[] = [];
  let ours = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (line.trimStart().startsWith("[")) {
      ours = OWN_HEADER.test(line);
      if (ours && kept.at(-1) === "\n") kept.pop();
    }
    if (!ours || /^\s*(?:#|$)/.test(line)) kept.push(line);
  }
  return kept.join("");
}

export function registeredServer(path: string): { argv?: string[]; isOff: boolean } {
  const { command, args, enabled } = asObject(serverIn(parseToml(readText(path) ?? "", path)));
  const argv = typeof command === "string" ? [command, ...asArray(args).map(String)] : undefined;
  return { argv, isOff: enabled === false };
}

export function serverFile(path: string): SettingsFile {
  return {
    path,
    add(text = "", { mcp: [command, ...args], allowTools }) {
      const config = parseToml(text, path);
      if (!isObject(config.mcp_servers ?? {})) throw wrongShape(path, "mcp_servers", "a table");
      const known = serverIn(config);
      const approval = allowTools ? { default_tools_approval_mode: "approve" } : {};
      const env_vars = [...new Set([...asArray(asObject(known).env_vars), ...VARIABLES])];
      const server = { ...asObject(known), command, args, env_vars, ...approval };
      if (JSON.stringify(known) === JSON.stringify(server)) return text;
      const append = known === undefined ? [() => appended(text, server)] : [];
      return checkedEdit(text, path, server, [...append, () => patched(text, server)]);
    },
    remove(text) {
      const command = asString(asObject(serverIn(parseToml(text, path))).command);
      if (programName(command ?? "") !== "tidemark") return text;
      const rest = checkedEdit(text, path, undefined, [() => withoutTables(text), () => patched(text, undefined)]);
      return rest === "" ? undefined : rest;
    },
  };
}
