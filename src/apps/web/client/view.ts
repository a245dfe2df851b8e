export interface View {
  node: HTMLElement;
  load(): Promise<void>;
  /** It is loaded again every few seconds. */
  live?: boolean;
  /** Its node is now on the page. */
  opened?(): void;
  onKey?(key: string): boolean;
  /** The window's width or colour scheme has changed. */
  redraw?(): void;
  close?(): void;
}
