import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, type Release, type Runtime } from "./runtime.ts";

/** The path of a file in an installed package. */
export function installed(dependency: string, file: string): string {
  return join(root, "node_modules", dependency, file);
}

/** Node's arguments to run TypeScript, and to end a program that tries another host. */
export const confined = ["--import", import.meta.resolve("tsx"), "--import", join(root, "src/apps/shared/loopback.ts")];

/** The entries in package.json. An alias has the release of the package behind it. */
export const node: Runtime = {
  language: "JavaScript",
  install() {
    // They come with the recorder's own dependencies.
  },
  release(dependency) {
    const { name, version } = JSON.parse(readFileSync(installed(dependency, "package.json"), "utf8")) as Release;
    return { name, version };
  },
};
