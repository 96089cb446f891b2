import { models } from "../apps/shared/provider.ts";
import { prompt } from "../apps/shared/requests.ts";
import type { Provider } from "../emitters/providers.ts";
import type { Launch } from "../launch.ts";
import { confined, installed } from "../runtimes/node.ts";

export function qwenCode(provider: Provider, url: string): Launch {
  const settings = {
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: provider } },
    telemetry: { enabled: true, target: "local", otlpEndpoint: url, otlpProtocol: "http", logPrompts: false },
  };
  const cli = installed("@qwen-code/qwen-code", "cli.js");
  return {
    args: [...confined, cli, "--model", models[provider], "--prompt", prompt],
    env: { QWEN_CODE_DISABLE_PRECONNECT: "1", QWEN_CODE_NO_RELAUNCH: "true" },
    files: { ".qwen/settings.json": JSON.stringify(settings) },
  };
}
