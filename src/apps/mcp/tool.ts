import { z } from "zod";
import type { Caller } from "./caller.ts";

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  readOnly: boolean;
  /** Returns the text for the model. A `UserError` reaches it as the tool's error. */
  run(caller: Caller, input: z.infer<Input>): string | Promise<string>;
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition as unknown as Tool;
}

export function words(description: string): z.ZodString {
  return z.string().min(1).max(10_000).describe(description);
}
