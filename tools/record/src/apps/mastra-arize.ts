import { ArizeExporter } from "@mastra/arize";
import { callMastra } from "./shared/mastra.ts";
import { mockUrl } from "./shared/provider.ts";

await callMastra({ exporters: [new ArizeExporter({ endpoint: `${mockUrl}/v1/traces` })] });
