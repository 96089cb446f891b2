package app;

import com.google.genai.types.HttpOptions;
import io.agentscope.core.ReActAgent;
import io.agentscope.core.message.Msg;
import io.agentscope.core.model.AnthropicChatModel;
import io.agentscope.core.model.GeminiChatModel;
import io.agentscope.core.model.Model;
import io.agentscope.core.model.OpenAIChatModel;
import io.agentscope.core.tracing.TracerRegistry;
import io.agentscope.core.tracing.telemetry.TelemetryTracer;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.List;

/** Makes a plain and a streamed turn with the provider that its argument names. */
public class Main {
  private static Model model(String provider, boolean stream) {
    String url = System.getenv("ANTHROPIC_BASE_URL");
    return switch (provider) {
      case "anthropic" ->
          AnthropicChatModel.builder().baseUrl(url).apiKey("dummy")
              .modelName(System.getenv("CLAUDE_MODEL")).stream(stream).build();
      case "openai" ->
          OpenAIChatModel.builder().baseUrl(url + "/v1").apiKey("dummy")
              .modelName(System.getenv("GPT_MODEL")).stream(stream).build();
      default ->
          GeminiChatModel.builder().httpOptions(HttpOptions.builder().baseUrl(url).build()).apiKey("dummy")
              .modelName(System.getenv("GEMINI_MODEL")).streamEnabled(stream).build();
    };
  }

  public static void main(String[] args) throws InterruptedException {
    OpenTelemetrySdk sdk = AutoConfiguredOpenTelemetrySdk.builder().setResultAsGlobal().build().getOpenTelemetrySdk();
    TracerRegistry.register(TelemetryTracer.builder().tracer(sdk.getTracer("agentscope")).build());
    for (boolean stream : List.of(false, true)) {
      ReActAgent agent = ReActAgent.builder().name("greeter").model(model(args[0], stream)).build();
      agent.call(Msg.builder().textContent("Say hello.").build()).block();
    }
    // The last span ends on another thread, after the answer is complete.
    Thread.sleep(1000);
    System.exit(0);
  }
}
