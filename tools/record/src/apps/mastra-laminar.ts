import { LaminarExporter } from "@mastra/laminar";
import { callMastra } from "./shared/mastra.ts";
import { mockUrl } from "./shared/provider.ts";

const exporter = new LaminarExporter({ apiKey: "dummy", baseUrl: mockUrl, endpoint: `${mockUrl}/v1/traces` });
await callMastra({ exporters: [exporter] });
