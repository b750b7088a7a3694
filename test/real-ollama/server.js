// A real Ollama server on loopback, holding a generated model whose answers are known:
//   no tools                        HELLO
//   JSON format, no tools           {"ok":true}
//   tools offered                   calls read_file with {"path":"note.txt"}, and the JSON calls in `alsoCalls`
//   after a non-empty tool result   The tool answered.
// One byte of input is one token. It proves the protocol, not the quality of answers.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { eventually, needs } from "../support/world.js";

export const MODEL = "scripted";
export const HELLO = "Hello from a real server, 世界.";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const CACHED = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "axe-test/ollama/bin");
const PROGRAM = [...process.env.PATH.split(path.delimiter), CACHED]
  .map((folder) => path.join(folder, "ollama"))
  .find((file) => fs.existsSync(file));

/** The options for a test that calls `startOllama`. */
export const NEEDS_OLLAMA = needs("Ollama", PROGRAM);

/** Gives `{ url, stop }`. Point axe at it with AXE_OLLAMA_BASE_URL, and name the model `ollama/scripted`. */
export async function startOllama({ alsoCalls = [] } = {}) {
  if (!PROGRAM) throw new Error(`ollama is neither on the PATH nor in ${CACHED}`);
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "axe-ollama-"));
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    OLLAMA_HOST: url,
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_CONTEXT_LENGTH: "4096",
  };
  const server = spawn(PROGRAM, ["serve"], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  const end = () => server.kill();
  process.once("exit", end);

  async function stop() {
    process.off("exit", end);
    end();
    await exited;
    fs.rmSync(home, { recursive: true, force: true });
  }

  try {
    const run = (program, ...args) => promisify(execFile)(program, args, { env, cwd: home });
    await run(process.execPath, path.join(HERE, "make-model.mjs"), `${MODEL}.gguf`, ...alsoCalls);
    fs.copyFileSync(path.join(HERE, "Modelfile"), path.join(home, "Modelfile"));
    await eventually(
      () =>
        fetch(url).then(
          (response) => response.text(),
          () => false,
        ),
      "Ollama answers",
    );
    await run(PROGRAM, "create", MODEL, "-f", "Modelfile");
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
