import type { ByteStream } from "../host.ts";
import type { Reader } from "./shell.ts";

export async function* toStream(reader: Reader): ByteStream {
  try {
    for (let chunk = await reader.read(); chunk; chunk = await reader.read()) yield chunk;
  } finally {
    reader.close();
  }
}

/** Starts each write when the one before it has settled. */
export function inOrder<T>(write: (data: T) => Promise<void>): (data: T) => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  return (data) => {
    const written = last.then(() => write(data));
    last = written.catch(() => {});
    return written;
  };
}
