import type { ComponentChildren } from "preact";
import type { Parent } from "../shared/parts.tsx";

export function Figure({ count, label, kind = "" }: { count: number | null; label: string; kind?: string }) {
  return (
    <div class={`figure ${count ? kind : "none"}`}>
      <strong>{count ?? "–"}</strong>
      <span>{label}</span>
    </div>
  );
}

/** The actions end at the right edge, so put first those that come and go. */
export function Row({
  figures,
  actions,
  children,
}: Parent & { figures?: ComponentChildren; actions: ComponentChildren }) {
  return (
    <div class="rule">
      <div class="body">{children}</div>
      <div class="figures">{figures}</div>
      <div class="actions">{actions}</div>
    </div>
  );
}
