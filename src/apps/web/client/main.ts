import { messageOf } from "../../../lib/errors.ts";
import type { Overview } from "../routes.ts";
import { api, TOKEN } from "./api.ts";
import { el, fill } from "./dom.ts";
import { recallView } from "./recall.ts";
import { reviewView } from "./review.ts";
import { rulesView } from "./rules.ts";
import { sessionsView } from "./sessions.ts";
import type { View } from "./view.ts";

const POLL_MS = 1500;
const pending = el("span", { className: "count", hidden: true });
const PAGES = [
  { link: el("a", { href: "#sessions" }, "Sessions"), create: sessionsView },
  { link: el("a", { href: "#review" }, "Review", pending), create: reviewView },
  { link: el("a", { href: "#memories" }, "Memories"), create: rulesView },
  { link: el("a", { href: "#recall" }, "Recall"), create: recallView },
];

const project = el("span", "project");
const trouble = el("p", { className: "trouble", role: "alert", hidden: true });
const main = el("main");
let view: View | undefined;
let loaded = false;

async function refresh(): Promise<void> {
  const current = view;
  try {
    const [overview] = await Promise.all([
      api<Overview>("GET", "/overview"),
      (!loaded || current?.live) && current?.load(),
    ]);
    loaded ||= current === view;
    Object.assign(project, { textContent: overview.project, title: overview.root });
    Object.assign(pending, { textContent: overview.pending, hidden: overview.pending === 0 });
    document.title = `${overview.project} · tidemark`;
    trouble.hidden = true;
  } catch (error) {
    if (trouble.textContent !== messageOf(error)) trouble.textContent = messageOf(error);
    trouble.hidden = false;
  }
}

function navigate(): void {
  const page = PAGES.find(({ link }) => link.hash === location.hash) ?? PAGES[0];
  for (const { link } of PAGES) link.ariaCurrent = link === page?.link ? "page" : null;
  view?.close?.();
  view = page?.create();
  loaded = false;
  fill(main, view?.node);
  view?.opened?.();
}

async function poll(): Promise<void> {
  if (!document.hidden || !loaded) await refresh();
  setTimeout(poll, POLL_MS);
}

function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  // A key that is held down must not decide a whole queue.
  if (event.repeat && !/^(?:[jk]|Arrow\w+)$/.test(event.key)) return;
  const search = event.key === "/" ? main.querySelector("input") : null;
  search?.focus();
  if (search || view?.onKey?.(event.key)) event.preventDefault();
  else PAGES[Number(event.key) - 1]?.link.click();
}

const logo = el("img", { src: `/icon.svg?token=${encodeURIComponent(TOKEN)}`, alt: "", width: 22, height: 22 });
fill(
  document.body,
  el(
    "header",
    "top",
    el("div", "brand", logo, el("strong", "", "tidemark"), project),
    el("nav", "", ...PAGES.map(({ link }) => link)),
  ),
  trouble,
  main,
  el("div", { id: "toasts", role: "status" }),
);
addEventListener("hashchange", () => {
  navigate();
  void refresh();
});
addEventListener("keydown", onKey);
addEventListener("resize", () => view?.redraw?.());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => view?.redraw?.());
navigate();
void poll();
