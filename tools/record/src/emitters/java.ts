import { serviceName } from "../apps/shared/tracing.ts";
import type { Emitter } from "../emitter.ts";
import type { Launch } from "../launch.ts";
import { JavaModule } from "../runtimes/java.ts";
import { forProviders, type Provider } from "./providers.ts";

function java(...args: string[]): Launch {
  const env = {
    PATH: process.env.PATH ?? "",
    OTEL_SERVICE_NAME: serviceName,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
    OTEL_RESOURCE_PROVIDERS_AWS_ENABLED: "false",
    OTEL_RESOURCE_PROVIDERS_AZURE_ENABLED: "false",
    OTEL_RESOURCE_PROVIDERS_GCP_ENABLED: "false",
  };
  return { command: "java", args, env };
}

const spring = new JavaModule("spring-ai");
const langChain4j = new JavaModule("langchain4j");
const quarkus = new JavaModule("quarkus-langchain4j");

function springAi(setup: string, provider: string): Emitter {
  return {
    emitter: "Spring AI",
    setup,
    runtime: spring,
    packages: [`spring-ai-${provider}`, "spring-boot"],
    launch: () => java("-cp", spring.classPath, "app.Main", `--spring.ai.model.chat=${provider}`),
  };
}

/** A module whose program takes the provider as its argument. */
function byProvider(name: string, emitter: string, dependency: string, supported?: Provider[]) {
  const runtime = new JavaModule(name);
  const make = (provider: Provider, setup: string): Emitter => ({
    emitter,
    setup,
    runtime,
    packages: [dependency],
    launch: () => java("-cp", runtime.classPath, "app.Main", provider),
  });
  return forProviders(`java-${name}`, make, supported);
}

export const javaEmitters: Record<string, Emitter> = {
  ...byProvider("adk", "Google ADK", "google-adk", ["anthropic", "gemini"]),
  ...byProvider("agentscope", "AgentScope", "agentscope"),
  ...byProvider("braintrust", "Braintrust", "braintrust-sdk-java"),
  ...byProvider("koog", "Koog", "koog-agents-jvm", ["anthropic", "openai"]),
  "java-spring-ai": springAi("Anthropic", "anthropic"),
  "java-spring-ai-openai": springAi("OpenAI", "openai"),
  "java-langchain4j-quarkus": {
    emitter: "Quarkus LangChain4j",
    setup: "LangChain4j with OpenAI",
    runtime: quarkus,
    packages: ["quarkus-langchain4j-openai", "langchain4j", "quarkus-opentelemetry"],
    launch: () => java("-jar", quarkus.built("quarkus-app/quarkus-run.jar")),
  },
  "java-langchain4j-opentelemetry": {
    emitter: "OpenTelemetry",
    setup: "Java agent, LangChain4j with the OpenAI SDK",
    runtime: langChain4j,
    packages: ["opentelemetry-javaagent", "langchain4j", "openai-java"],
    launch: () =>
      java(`-javaagent:${langChain4j.jar("opentelemetry-javaagent")}`, "-cp", langChain4j.classPath, "app.Main"),
  },
};
