export type Api = "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "ollama" | "bedrock";

/** A company or a server that offers models. How it speaks is a wire's business. */
export interface Vendor {
  /** Bedrock's holds `{region}`. */
  readonly baseUrl?: string;
  readonly api: Api | ((model: string, baseUrl: URL) => Api);
  /** Where its key is found, before `<PROVIDER>_API_KEY`. */
  readonly keyVariable?: string;
  readonly keyIsOptional?: boolean;
  /** It may be any compatible server, so it is asked only for what they all understand. */
  readonly isGeneric?: boolean;
}

export const VENDORS: ReadonlyMap<string, Vendor> = new Map<string, Vendor>([
  ["anthropic", { baseUrl: "https://api.anthropic.com", api: "anthropic" }],
  ["atlascloud", { baseUrl: "https://api.atlascloud.ai/v1", api: "openai-chat", isGeneric: true }],
  [
    "bedrock",
    {
      baseUrl: "https://bedrock-runtime.{region}.amazonaws.com",
      api: "bedrock",
      keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
      keyIsOptional: true,
    },
  ],
  ["google", { baseUrl: "https://generativelanguage.googleapis.com", api: "gemini", keyVariable: "GEMINI_API_KEY" }],
  ["litellm", { baseUrl: "http://localhost:4000/v1", api: "openai-chat" }],
  ["minimax", { baseUrl: "https://api.minimax.io/anthropic", api: "anthropic" }],
  ["ollama", { baseUrl: "http://localhost:11434", api: "ollama", keyIsOptional: true, isGeneric: true }],
  ["openai", { baseUrl: "https://api.openai.com/v1", api: openAiApi }],
  ["opencode", { baseUrl: "https://opencode.ai/zen", api: openCodeApi }],
  ["openrouter", { baseUrl: "https://openrouter.ai/api/v1", api: "openai-chat" }],
]);

/** A provider that `config.toml` defines. */
export const CUSTOM_VENDOR: Vendor = { api: "openai-chat", keyIsOptional: true, isGeneric: true };

/** OpenAI's newer models call tools only through Responses, which few of its imitators have. */
function openAiApi(_: string, baseUrl: URL): Api {
  return baseUrl.hostname === "api.openai.com" ? "openai-responses" : "openai-chat";
}

function openCodeApi(model: string): Api {
  if (/^(claude-|qwen)/i.test(model)) return "anthropic";
  if (/^(gpt|grok|muse)-/i.test(model)) return "openai-responses";
  return /^gemini-/i.test(model) ? "gemini" : "openai-chat";
}
