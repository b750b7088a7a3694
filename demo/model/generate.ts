import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import type { Generate, Generation, Messages } from "./chat-server.ts";
import { headSizeOf, type LlamaConfig, llamaGraph } from "./llama.ts";

/** Runs the model in `folder` on the CPU. It always takes the likeliest token, so a prompt has one answer. */
export async function loadModel(folder: string): Promise<Generate> {
  const readJson = <Value>(file: string): Value => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const config = readJson<LlamaConfig>("config.json");
  const tokenizerConfig = readJson<{ chat_template: string }>("tokenizer_config.json");
  const tokenizer = new Tokenizer(readJson<object>("tokenizer.json"), tokenizerConfig);
  const template = new Template(tokenizerConfig.chat_template);
  const graphFile = join(folder, "graph.onnx");
  writeFileSync(graphFile, llamaGraph(config, join(folder, "model.safetensors")));
  // Threads that spin while they wait are many times slower on a machine that has other work.
  const extra = { session: { intra_op: { allow_spinning: "0" } } };
  const session = await InferenceSession.create(graphFile, { logSeverityLevel: 3, extra });

  return async (messages: Messages, maxTokens: number, write: (text: string) => boolean): Promise<Generation> => {
    const prompt = tokenizer.encode(template.render({ messages, add_generation_prompt: true })).ids;
    const room = config.max_position_embeddings - prompt.length;
    if (room < 1) throw new Error(`the prompt is longer than ${config.max_position_embeddings} tokens`);
    const predict = predictor(session, config);
    const answer: number[] = [];
    let [written, finish]: [number, Generation["finish"]] = [0, "length"];
    while (answer.length < Math.min(maxTokens, room)) {
      const token = await predict(answer.length === 0 ? prompt : answer.slice(-1));
      if (token === config.eos_token_id) {
        finish = "stop";
        break;
      }
      answer.push(token);
      // A token can end in the middle of a character.
      const text = tokenizer.decode(answer).replace(/\uFFFD+$/, "");
      if (!write(text.slice(written))) break;
      written = text.length;
    }
    return { finish, inputTokens: prompt.length, outputTokens: answer.length };
  };
}

/** Gives the token that follows all those it has been given so far. */
function predictor(session: InferenceSession, config: LlamaConfig): (tokens: number[]) => Promise<number> {
  const empty = new Tensor(new Float32Array(), [1, config.num_key_value_heads, 0, headSizeOf(config)]);
  const integers = (values: number[], dims: number[]): Tensor => new Tensor("int32", values, dims);
  let outputs: InferenceSession.ReturnType = {};
  let length = 0;
  return async (tokens: number[]): Promise<number> => {
    length += tokens.length;
    const inputs: Record<string, Tensor> = {
      tokens: integers(tokens, [1, tokens.length]),
      last_token: integers([tokens.length - 1], [1]),
      last_position: integers([length - 1], [1]),
      length: integers([length], []),
    };
    for (let slot = 0; slot < 2 * config.num_hidden_layers; slot++) {
      inputs[`past.${slot}`] = outputs[`present.${slot}`] ?? empty;
    }
    outputs = await session.run(inputs);
    const logits = outputs.logits?.data as Float32Array;
    return logits.indexOf(logits.reduce((best, logit) => Math.max(best, logit)));
  };
}
