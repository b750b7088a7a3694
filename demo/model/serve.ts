// Serves the demo's model on loopback, and prints its base URL: tsx demo/model/serve.ts [PORT]
import { join } from "node:path";
import { cacheFolder } from "../../src/config/folders.ts";
import { messageOf } from "../../src/core/errors.ts";
import { createNodeHost } from "../../src/host/node/index.ts";
import { MODEL } from "./card.ts";
import { serveChat } from "./chat-server.ts";
import { download } from "./download.ts";

// When the demo started this process, it ends with the demo, however that ends.
process.on("disconnect", () => process.exit());

try {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const folder = join(cacheFolder(createNodeHost()), "demo", MODEL.name, MODEL.revision);
  for (const [file, sha256] of Object.entries(MODEL.files)) {
    await download(`${hub}/${MODEL.name}/resolve/${MODEL.revision}/${file}`, join(folder, file), sha256);
  }
  // ONNX Runtime reports usage to its makers unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const { loadModel } = await import("./generate.ts");
  console.error(`Loading the model from ${folder}`);
  const { url } = await serveChat(MODEL.name, await loadModel(folder), Number(process.argv[2] ?? 0));
  if (process.send) process.send(url);
  else console.log(url);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
