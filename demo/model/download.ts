import { createHash } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../src/core/errors.ts";

interface Screen {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** Keeps a file that is already there. A new one gets its name only once it is whole and its checksum is right. */
export async function download(
  url: string,
  file: string,
  sha256: string,
  screen: Screen = process.stderr,
): Promise<void> {
  if (existsSync(file)) return;
  // One fixed name, so that the next try overwrites what an interrupted one left.
  const partial = `${file}.partial`;
  try {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const showProgress = progress(screen, basename(file), Number(response.headers.get("content-length")));
    const hash = createHash("sha256");
    async function* watch(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of chunks) {
        hash.update(chunk);
        showProgress(chunk.length);
        yield chunk;
      }
    }
    mkdirSync(dirname(file), { recursive: true });
    await pipeline(watch(response.body), createWriteStream(partial));
    if (hash.digest("hex") !== sha256) throw new Error("its checksum is wrong");
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new Error(`Cannot download ${url}: ${messageOf((error instanceof Error && error.cause) || error)}.`);
  }
}

/** A terminal gets one line that counts up, and a log a line for each tenth. Small files pass in silence. */
function progress(screen: Screen, name: string, total: number): (bytes: number) => void {
  const megabytes = Math.round(total / 1e6);
  const step = screen.isTTY ? 1 : 10;
  let [received, shown] = [0, -1];
  return (bytes: number): void => {
    received += bytes;
    const percent = Math.min(100, Math.floor((100 * received) / total / step) * step);
    if (megabytes < 5 || percent === shown) return;
    shown = percent;
    screen.write(`Downloading ${name}: ${percent}% of ${megabytes} MB${screen.isTTY && percent < 100 ? "\r" : "\n"}`);
  };
}
