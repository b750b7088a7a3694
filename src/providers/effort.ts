/** An agent has one effort for all its models, but each API knows only part of OpenAI's scale. These are the nearest. */
const NEAREST: Record<"claude" | "gemini" | "ollama", Record<string, string>> = {
  claude: { none: "low", minimal: "low" },
  // Many of its models cannot go below low.
  gemini: { none: "low", xhigh: "high", max: "high" },
  ollama: { minimal: "low", xhigh: "high" },
};

/** A word that is not on the scale goes as it is, for the provider to judge. */
export function effortFor(family: keyof typeof NEAREST, effort: string | undefined): string | undefined {
  return effort && Object.hasOwn(NEAREST[family], effort) ? NEAREST[family][effort] : effort;
}
