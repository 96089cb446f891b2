import { Tracer, wrap } from "judgeval";
import OpenAI from "openai";
import { callOpenAI } from "./shared/calls.ts";
import { mockUrl } from "./shared/provider.ts";
import { serviceName } from "./shared/tracing.ts";

await Tracer.init({ apiUrl: mockUrl, apiKey: "dummy", organizationId: "dummy", projectName: serviceName });
await callOpenAI(wrap(new OpenAI()));
await Tracer.shutdown();
