import { LangfuseExporter } from "@mastra/langfuse";
import { callMastra } from "./shared/mastra.ts";
import { mockUrl } from "./shared/provider.ts";

await callMastra({ exporters: [new LangfuseExporter({ baseUrl: mockUrl, publicKey: "dummy", secretKey: "dummy" })] });
