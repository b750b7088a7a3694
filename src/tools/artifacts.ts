import type { Artifacts, Run } from "../core/run.ts";

export function openArtifacts(_run: Run): Artifacts {
  throw new Error("artifacts are not built yet");
}
