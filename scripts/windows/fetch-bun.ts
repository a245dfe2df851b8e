/** Unpacks the pinned Bun for Windows into a folder, and prints its path. */
import { fetchRuntime } from "../release/runtime.ts";
import { targetNamed } from "../release/targets.ts";

console.log(await fetchRuntime(targetNamed("windows-x64"), process.argv[2] ?? "."));
