package app;

import ai.koog.agents.core.agent.AIAgent;
import ai.koog.agents.features.opentelemetry.feature.OpenTelemetry;
import ai.koog.prompt.executor.clients.ConnectionTimeoutConfig;
import ai.koog.prompt.executor.clients.anthropic.AnthropicClientSettings;
import ai.koog.prompt.executor.clients.anthropic.AnthropicModels;
import ai.koog.prompt.executor.clients.openai.OpenAIClientSettings;
import ai.koog.prompt.executor.clients.openai.OpenAIModels;
import ai.koog.prompt.executor.model.PromptExecutor;
import ai.koog.prompt.executor.model.PromptExecutorBuilder;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.Map;

/** Runs an agent twice with the provider that its argument names. Its default strategy does not stream. */
public class Main {
  public static void main(String[] args) throws InterruptedException {
    String url = System.getenv("ANTHROPIC_BASE_URL");
    ConnectionTimeoutConfig timeouts = new ConnectionTimeoutConfig();
    var claude = Map.of(AnthropicModels.Sonnet_4_6, System.getenv("CLAUDE_MODEL"));
    PromptExecutor executor =
        new PromptExecutorBuilder()
            .anthropic("dummy", new AnthropicClientSettings(claude, url, "2023-06-01", "v1/messages", "", timeouts))
            .openAI("dummy", new OpenAIClientSettings(url, timeouts, "v1/chat/completions", "v1/responses", "", "", ""))
            .build();
    for (int run = 0; run < 2; run++) {
      SpanExporter exporter = OtlpHttpSpanExporter.builder().setEndpoint(url + "/v1/traces").build();
      AIAgent.builder()
          .promptExecutor(executor)
          .llmModel(args[0].equals("anthropic") ? AnthropicModels.Sonnet_4_6 : OpenAIModels.Chat.GPT5)
          .install(OpenTelemetry.Feature, config -> config.addSpanExporter(exporter))
          .build()
          .run("Say hello.");
    }
    // Its spans leave in batches, on a timer.
    Thread.sleep(7000);
    System.exit(0);
  }
}
