import type { Agent } from "../core/agent.ts";
import { AxeError } from "../core/errors.ts";
import type { RunResult } from "../core/result.ts";
import type { Host } from "../host/host.ts";
import { checkDestination, readRecording, writeRecording } from "../replay/file.ts";
import type { Recording } from "../replay/format.ts";
import { recordAgent } from "../replay/record.ts";
import { replayAgent } from "../replay/replay.ts";
import type { RunInput, RunOptions } from "../run/options.ts";

/** How `axe run` runs its agent under `--record` or `--replay`. */
export interface Tape {
  run(agent: Agent, input: RunInput, options: RunOptions): Promise<RunResult>;
  save?(): void;
}

export function openTape(host: Host, record: string | undefined, replay: string | undefined): Tape {
  if (replay === undefined) return recorder(host, record ?? "");
  if (record !== undefined) throw new AxeError("usage", "--record and --replay contradict each other. Drop one.");
  const renew = `--record ${replay}`;
  const source = { recording: readRecording(host, replay, renew), file: replay, renew };
  return { run: (agent, input, options) => replayAgent(agent, input, options, source) };
}

function recorder(host: Host, file: string): Tape {
  checkDestination(host, file);
  let recording: Recording | undefined;
  return {
    async run(agent, input, options) {
      const recorded = await recordAgent(agent, input, options);
      recording = recorded.recording;
      return recorded.result;
    },
    save: () => recording && writeRecording(host, file, recording),
  };
}
