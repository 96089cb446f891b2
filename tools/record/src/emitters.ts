import type { Emitter } from "./emitter.ts";
import { goEmitters } from "./emitters/go.ts";
import { javaEmitters } from "./emitters/java.ts";
import { javaScriptEmitters } from "./emitters/javascript.ts";
import { pythonEmittersByProvider } from "./emitters/python-by-provider.ts";
import { pythonEmittersOnFrameworks } from "./emitters/python-on-frameworks.ts";
import { pythonEmitters } from "./emitters/python.ts";

/** Every emitter, by the name of its directory in testdata/recorded. */
const emitters: Record<string, Emitter> = {
  ...javaScriptEmitters,
  ...pythonEmitters,
  ...pythonEmittersByProvider,
  ...pythonEmittersOnFrameworks,
  ...javaEmitters,
  ...goEmitters,
};

/** The emitters named on the command line, or all if none is. An unknown name ends the program. */
export function chosen(names: string[]): [name: string, emitter: Emitter][] {
  const unknown = names.filter((name) => !Object.hasOwn(emitters, name));
  if (unknown.length > 0) {
    console.error(`unknown emitter ${unknown.join(", ")}; choose from ${Object.keys(emitters).join(", ")}`);
    process.exit(2);
  }
  return Object.entries(emitters).filter(([name]) => names.length === 0 || names.includes(name));
}
