import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Overview } from "../routes/project.ts";
import { RecallPage } from "./recall.tsx";
import { ReviewPage } from "./review/page.tsx";
import { RulesPage } from "./rules/page.tsx";
import { SessionsPage } from "./sessions/list.tsx";
import { SessionPage } from "./sessions/page.tsx";
import { type Address, useAddress } from "./shared/address.ts";
import { TOKEN } from "./shared/api.ts";
import { ChangesProvider } from "./shared/changes.tsx";
import { DialogProvider } from "./shared/dialog.tsx";
import { useKeys } from "./shared/keys.ts";
import { useAnswer } from "./shared/polling.ts";

const PAGES = { sessions: "Sessions", review: "Review", memories: "Memories", recall: "Recall" };

function Page({ parts: [name, first, second], query }: Address) {
  if (name === "review") return <ReviewPage />;
  if (name === "memories") return <RulesPage tab={first} query={query.q} />;
  if (name === "recall") return <RecallPage query={query} />;
  if (first && second) return <SessionPage key={`${first} ${second}`} host={first} id={second} query={query} />;
  return <SessionsPage />;
}

function onKey(key: string): boolean {
  const search = key === "/" ? document.querySelector<HTMLElement>("main input[type=search]") : null;
  const page = Object.keys(PAGES)[Number(key) - 1];
  search?.focus();
  if (page) location.hash = page;
  return Boolean(search ?? page);
}

function App() {
  const address = useAddress();
  const { data: overview, error } = useAnswer<Overview>("/overview");
  const current = Object.keys(PAGES).find((name) => name === address.parts[0]) ?? "sessions";
  useKeys(onKey);
  useLayoutEffect(() => {
    if (overview) document.title = `${overview.project} · tidemark`;
  }, [overview]);
  return (
    <ChangesProvider banner={error?.message}>
      <DialogProvider>
        <header class="top">
          <div class="brand">
            <img src={`/icon.svg?token=${encodeURIComponent(TOKEN)}`} alt="" width={22} height={22} />
            <strong>tidemark</strong>
            <span class="project" title={overview?.root}>
              {overview?.project}
            </span>
          </div>
          <nav>
            {Object.entries(PAGES).map(([name, label]) => (
              <a key={name} href={`#${name}`} aria-current={name === current ? "page" : undefined}>
                {label}
                {name === "review" && <span class="count">{overview?.pending || ""}</span>}
              </a>
            ))}
          </nav>
        </header>
        <main>
          <Page {...address} />
        </main>
      </DialogProvider>
    </ChangesProvider>
  );
}

/** The second click of a double click would land on whatever the first one brought there. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
document.body.replaceChildren();
render(<App />, document.body);
