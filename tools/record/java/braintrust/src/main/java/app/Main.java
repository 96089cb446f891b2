package app;

import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.models.messages.MessageCreateParams;
import com.google.genai.Client;
import com.google.genai.types.HttpOptions;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import dev.braintrust.instrumentation.anthropic.BraintrustAnthropic;
import dev.braintrust.instrumentation.genai.BraintrustGenAI;
import dev.braintrust.instrumentation.openai.BraintrustOpenAI;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;

/** Makes a plain and a streamed call to the provider that its argument names. */
public class Main {
  private static final String URL = System.getenv("ANTHROPIC_BASE_URL");
  private static final String PROMPT = "Say hello.";

  private static void anthropic(OpenTelemetry sdk) {
    var client = AnthropicOkHttpClient.builder().baseUrl(URL).apiKey("dummy").build();
    var api = BraintrustAnthropic.wrap(sdk, client).messages();
    var request =
        MessageCreateParams.builder().model(System.getenv("CLAUDE_MODEL")).maxTokens(1024).addUserMessage(PROMPT);
    api.create(request.build());
    try (var frames = api.createStreaming(request.build())) {
      frames.stream().forEach(frame -> {});
    }
  }

  private static void openAi(OpenTelemetry sdk) {
    var client = OpenAIOkHttpClient.builder().baseUrl(URL + "/v1").apiKey("dummy").build();
    var api = BraintrustOpenAI.wrapOpenAI(sdk, client).chat().completions();
    var request = ChatCompletionCreateParams.builder().model(System.getenv("GPT_MODEL")).addUserMessage(PROMPT);
    api.create(request.build());
    request.streamOptions(ChatCompletionStreamOptions.builder().includeUsage(true).build());
    try (var frames = api.createStreaming(request.build())) {
      frames.stream().forEach(frame -> {});
    }
  }

  private static void gemini(OpenTelemetry sdk) {
    var client = Client.builder().apiKey("dummy").httpOptions(HttpOptions.builder().baseUrl(URL).build());
    var api = BraintrustGenAI.wrap(sdk, client).models;
    String model = System.getenv("GEMINI_MODEL");
    api.generateContent(model, PROMPT, null);
    try (var frames = api.generateContentStream(model, PROMPT, null)) {
      frames.forEach(frame -> {});
    }
  }

  public static void main(String[] args) {
    OpenTelemetry sdk = AutoConfiguredOpenTelemetrySdk.initialize().getOpenTelemetrySdk();
    switch (args[0]) {
      case "anthropic" -> anthropic(sdk);
      case "openai" -> openAi(sdk);
      default -> gemini(sdk);
    }
    // The SDKs' idle threads would keep the program alive.
    System.exit(0);
  }
}
