import type { ArgsDef, ParsedArgs } from "citty";
import { HOST_NAMES } from "../../hosts/registry.ts";

/** A command that does something. citty parses its arguments. */
export interface Action<T extends ArgsDef = ArgsDef> {
  description: string;
  args?: T;
  examples?: string[];
  /** Takes any number of positional arguments, which arrive in `_`. */
  variadic?: boolean;
  /** Options that may be given more than once. `valuesOf` has all their values. */
  repeatable?: string[];
  /** Returns the exit status; none means 0. Throws a `UserError` for a fault that the user can fix. */
  run(args: ParsedArgs<T>, valuesOf: (option: string) => string[], root: Command): Status | Promise<Status>;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
type Status = number | void;

/** Subcommands load only when they are needed, which keeps every command's start quick. */
export interface Group {
  description: string;
  examples?: string[];
  commands: Record<string, () => Promise<Command>>;
}

export type Command = Action | Group;

export function action<const T extends ArgsDef>(definition: Action<T>): Action {
  return definition as unknown as Action;
}

export function group(description: string, actions: Record<string, Action>): Group {
  return {
    description,
    commands: Object.fromEntries(Object.entries(actions).map(([name, each]) => [name, async () => each])),
  };
}

export const JSON_FLAG = { json: { type: "boolean", description: "Print JSON" } } as const;

export function hostFlag(description: string): { type: "enum"; options: string[]; description: string } {
  return { type: "enum", options: [...HOST_NAMES], description };
}
