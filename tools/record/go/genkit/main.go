// Command genkit makes a plain and a streamed call to the provider that its argument names. Genkit traces them.
package main

import (
	"context"
	"log"
	"os"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/core/api"
	"github.com/firebase/genkit/go/genkit"
	"github.com/firebase/genkit/go/plugins/anthropic"
	"github.com/firebase/genkit/go/plugins/compat_oai/openai"
	"github.com/firebase/genkit/go/plugins/googlegenai"
	"github.com/openai/openai-go/option"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/trace"
	"google.golang.org/genai"
)

func main() {
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, provider string) error {
	url := os.Getenv("ANTHROPIC_BASE_URL")
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url+"/v1/traces"))
	if err != nil {
		return err
	}
	tracing := trace.NewTracerProvider(trace.WithBatcher(exporter))
	otel.SetTracerProvider(tracing)

	plugin, model := pluginFor(provider, url)
	g := genkit.Init(ctx, genkit.WithPlugins(plugin))
	request := []ai.GenerateOption{ai.WithModelName(model), ai.WithPrompt("Say hello.")}
	if provider == "anthropic" {
		request = append(request, ai.WithConfig(map[string]any{"max_tokens": 1024}))
	}
	if _, err := genkit.Generate(ctx, g, request...); err != nil {
		return err
	}
	streaming := ai.WithStreaming(func(context.Context, *ai.ModelResponseChunk) error { return nil })
	if _, err := genkit.Generate(ctx, g, append(request, streaming)...); err != nil {
		return err
	}
	return tracing.Shutdown(ctx)
}

func pluginFor(provider, url string) (plugin api.Plugin, model string) {
	switch provider {
	case "anthropic":
		return &anthropic.Anthropic{BaseURL: url}, "anthropic/" + os.Getenv("CLAUDE_MODEL")
	case "openai":
		return &openai.OpenAI{Opts: []option.RequestOption{option.WithBaseURL(url + "/v1")}}, "openai/" + os.Getenv("GPT_MODEL")
	default:
		genai.SetDefaultBaseURLs(genai.BaseURLParameters{GeminiURL: url})
		return &googlegenai.GoogleAI{}, "googleai/" + os.Getenv("GEMINI_MODEL")
	}
}
