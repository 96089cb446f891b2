import type { ResolveHook } from "node:module";

/** Gives version 6 of the Vercel AI SDK to a package that asks for it by its plain name. */
export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier.replace(/^ai(?=\/|$)/, "ai-6"), context);
