import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, type Release, type Runtime } from "./runtime.ts";

/** A module in go/, which is one program. */
export class GoModule implements Runtime {
  readonly language = "Go";
  readonly program: string;
  private readonly directory: string;

  constructor(name: string) {
    this.directory = join(root, "go", name);
    this.program = join(this.directory, "target/app");
  }

  install(): void {
    run("go", "-C", this.directory, "build", "-trimpath", "-o", this.program);
  }

  release(name: string): Release {
    const words = readFileSync(join(this.directory, "go.mod"), "utf8").split(/\s+/);
    const version = words.find((_, i) => words[i - 1] === name);
    if (!version) throw new Error(`${name} is not a dependency of ${this.directory}`);
    return { name, version };
  }
}
