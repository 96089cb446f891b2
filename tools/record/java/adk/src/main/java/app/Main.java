package app;

import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.google.adk.agents.LlmAgent;
import com.google.adk.agents.RunConfig;
import com.google.adk.models.BaseLlm;
import com.google.adk.models.Claude;
import com.google.adk.models.Gemini;
import com.google.adk.runner.InMemoryRunner;
import com.google.genai.Client;
import com.google.genai.types.Content;
import com.google.genai.types.HttpOptions;
import com.google.genai.types.Part;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.List;

/** Makes a plain and a streamed turn with the provider that its argument names. */
public class Main {
  private static BaseLlm model(String provider) {
    String url = System.getenv("ANTHROPIC_BASE_URL");
    if (provider.equals("anthropic")) {
      return new Claude(
          System.getenv("CLAUDE_MODEL"), AnthropicOkHttpClient.builder().baseUrl(url).apiKey("dummy").build());
    }
    HttpOptions options = HttpOptions.builder().baseUrl(url).build();
    return new Gemini(System.getenv("GEMINI_MODEL"), Client.builder().apiKey("dummy").httpOptions(options).build());
  }

  public static void main(String[] args) {
    AutoConfiguredOpenTelemetrySdk.builder().setResultAsGlobal().build();
    LlmAgent agent = LlmAgent.builder().name("greeter").model(model(args[0])).instruction("Be brief.").build();
    InMemoryRunner runner = new InMemoryRunner(agent);
    for (RunConfig.StreamingMode mode : List.of(RunConfig.StreamingMode.NONE, RunConfig.StreamingMode.SSE)) {
      String session = runner.sessionService().createSession(runner.appName(), "someone").blockingGet().id();
      RunConfig config = RunConfig.builder().streamingMode(mode).build();
      runner.runAsync("someone", session, Content.fromParts(Part.fromText("Say hello.")), config).blockingLast();
    }
    // The SDKs' idle threads would keep the program alive.
    System.exit(0);
  }
}
