import { join } from "node:path";
import { listDir, peekText, statOf, withFile } from "../lib/files.ts";
import { gitDirs } from "../lib/git.ts";
import { DAY } from "../lib/text.ts";
import { cached } from "./cache.ts";
import type { Workspace } from "./workspace.ts";

const MAX_INDEX_BYTES = 4 * 1024 * 1024;
const MAX_WALKED_ENTRIES = 2000;
/** A manifest counts as much as this many source files. */
const MANIFEST_WEIGHT = 3;
/** A second language must have this share of the first one's weight. */
const SECONDARY_SHARE = 0.25;

const SIGNS: Record<string, { extensions: string[]; manifests: string[] }> = {
  typescript: { extensions: ["ts", "tsx", "mts", "cts"], manifests: ["tsconfig.json", "deno.json"] },
  javascript: { extensions: ["js", "jsx", "mjs", "cjs"], manifests: ["package.json"] },
  python: { extensions: ["py"], manifests: ["pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "uv.lock"] },
  go: { extensions: ["go"], manifests: ["go.mod"] },
  rust: { extensions: ["rs"], manifests: ["Cargo.toml"] },
  java: { extensions: ["java"], manifests: ["pom.xml", "build.gradle"] },
  kotlin: { extensions: ["kt"], manifests: ["build.gradle.kts"] },
  ruby: { extensions: ["rb"], manifests: ["Gemfile"] },
  php: { extensions: ["php"], manifests: ["composer.json"] },
  swift: { extensions: ["swift"], manifests: ["Package.swift"] },
  csharp: { extensions: ["cs", "csproj"], manifests: [] },
  cpp: { extensions: ["cpp", "cc", "cxx", "hpp"], manifests: [] },
  c: { extensions: ["c"], manifests: [] },
  elixir: { extensions: ["ex", "exs"], manifests: ["mix.exs"] },
  dart: { extensions: ["dart"], manifests: ["pubspec.yaml"] },
  scala: { extensions: ["scala"], manifests: ["build.sbt"] },
  haskell: { extensions: ["hs"], manifests: ["stack.yaml"] },
  zig: { extensions: ["zig"], manifests: [] },
  lua: { extensions: ["lua"], manifests: [] },
};

export const LANGUAGES: readonly string[] = Object.keys(SIGNS);

const NOT_OWN_CODE = ["node_modules", "vendor", "third_party", "dist", "build", "target", "venv", "site-packages"];

export interface Stack {
  /** The main language first. */
  languages: string[];
  usesUv: boolean;
}

/** From manifests and tracked files at any depth. Cached until the top folder changes, or for a day. */
export function detectStack({ home, root }: Workspace): Stack {
  const stamp = `${Math.floor((statOf(root)?.mtimeMs ?? 0) * 1000) | 0}/${Math.floor(Date.now() / DAY)}`;
  return cached(home, { name: "stack", subject: root, stamp }, () => {
    const paths = [...new Set([...trackedPaths(root), ...nearbyPaths(root)])];
    const languages = rankLanguages(paths);
    const usesUv =
      paths.some((path) => /(?:^|\/)uv\.(?:lock|toml)$/.test(path)) ||
      (peekText(join(root, "pyproject.toml")) ?? "").includes("[tool.uv");
    return { languages, usesUv: usesUv && languages.includes("python") };
  });
}

/** Paths stand in git's index as NUL-terminated text, which is enough for counting their endings. */
function trackedPaths(root: string): string[] {
  const dirs = gitDirs(root);
  if (!dirs || !statOf(join(dirs.own, "index"))?.isFile()) return [];
  const index = withFile(join(dirs.own, "index"), (file) => file.read(0, Math.min(file.size, MAX_INDEX_BYTES)));
  const pieces = index?.toString("latin1").split("\0") ?? [];
  // The byte before a path is the low byte of its length.
  return pieces.filter((piece) => piece.length > 3 && piece.includes(".")).map((piece) => piece.slice(1));
}

/** Breadth first and bounded, for files that are not tracked yet and for folders outside git. */
function nearbyPaths(root: string): string[] {
  const paths: string[] = [];
  const queue = [""];
  let seen = 0;
  for (const dir of queue) {
    for (const entry of listDir(join(root, dir))) {
      if (++seen > MAX_WALKED_ENTRIES) return paths;
      if (entry.name.startsWith(".") || NOT_OWN_CODE.includes(entry.name)) continue;
      if (entry.isDirectory()) queue.push(`${dir}${entry.name}/`);
      else paths.push(dir + entry.name);
    }
  }
  return paths;
}

function rankLanguages(paths: string[]): string[] {
  const signs = new Map<string, string>();
  for (const [language, { extensions, manifests }] of Object.entries(SIGNS)) {
    for (const sign of [...extensions.map((extension) => `.${extension}`), ...manifests]) signs.set(sign, language);
  }
  const weights = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/");
    if (parts.some((part) => NOT_OWN_CODE.includes(part))) continue;
    const name = parts.at(-1) ?? "";
    const language = signs.get(name) ?? signs.get(name.slice(name.lastIndexOf(".")));
    // TypeScript projects have a package.json too, so alone it must not outweigh one .ts file.
    const weight = name === "package.json" ? 0.5 : signs.has(name) ? MANIFEST_WEIGHT : 1;
    if (language) weights.set(language, (weights.get(language) ?? 0) + weight);
  }
  const ranked = [...weights].sort((a, b) => b[1] - a[1]);
  const least = Math.max((ranked[0]?.[1] ?? 0) * SECONDARY_SHARE, 1);
  return ranked.filter(([, weight], place) => place === 0 || (place < 3 && weight >= least)).map(([name]) => name);
}
