import { Graph, TYPE } from "./onnx.ts";

/** The model's `config.json`. */
export interface LlamaConfig {
  readonly eos_token_id: number;
  readonly hidden_size: number;
  readonly max_position_embeddings: number;
  readonly num_attention_heads: number;
  readonly num_hidden_layers: number;
  readonly num_key_value_heads: number;
  readonly rms_norm_eps: number;
  readonly rope_theta: number;
}

export const headSizeOf = (config: LlamaConfig): number => config.hidden_size / config.num_attention_heads;

/**
 * A Llama with tied embeddings, as an ONNX graph over the publisher's own weights.
 * It takes new `tokens` and the attention cache `past.N`, and gives the next token's `logits` and `present.N`.
 */
export function llamaGraph(config: LlamaConfig, weightsFile: string): Uint8Array {
  const graph = new Graph();
  graph.linkWeights(weightsFile);
  const weight = (name: string): string => graph.apply("Cast", [`model.${name}.weight`], { to: TYPE.F32 });
  const linear = (x: string, name: string): string =>
    graph.apply("com.microsoft:FusedMatMul", [x, weight(name)], { transB: 1 });
  const normalize = (x: string, name: string): string =>
    graph.apply("SimplifiedLayerNormalization", [x, weight(name)], { epsilon: config.rms_norm_eps });
  const positions = [graph.input("last_position", "I32"), graph.input("length", "I32"), ...rotaryTables(graph, config)];

  function attend(x: string, layer: number): string {
    const projected = ["q", "k", "v"].map((part) => linear(x, `layers.${layer}.self_attn.${part}_proj`));
    const slots = [2 * layer, 2 * layer + 1];
    const attended = graph.apply(
      "com.microsoft:GroupQueryAttention",
      [...projected, ...slots.map((slot) => graph.input(`past.${slot}`, "F32")), ...positions],
      { num_heads: config.num_attention_heads, kv_num_heads: config.num_key_value_heads, do_rotary: 1 },
      slots.map((slot) => graph.output(`present.${slot}`)),
    );
    return linear(attended, `layers.${layer}.self_attn.o_proj`);
  }

  function feedForward(x: string, layer: number): string {
    const gate = linear(x, `layers.${layer}.mlp.gate_proj`);
    const silu = graph.apply("Mul", [gate, graph.apply("Sigmoid", [gate])]);
    const gated = graph.apply("Mul", [silu, linear(x, `layers.${layer}.mlp.up_proj`)]);
    return linear(gated, `layers.${layer}.mlp.down_proj`);
  }

  const embedded = graph.apply("Gather", ["model.embed_tokens.weight", graph.input("tokens", "I32")]);
  let x = graph.apply("Cast", [embedded], { to: TYPE.F32 });
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    x = graph.apply("Add", [x, attend(normalize(x, `layers.${layer}.input_layernorm`), layer)]);
    x = graph.apply("Add", [x, feedForward(normalize(x, `layers.${layer}.post_attention_layernorm`), layer)]);
  }
  const last = graph.apply("Gather", [x, graph.input("last_token", "I32")], { axis: 1 });
  graph.rename(linear(normalize(last, "norm"), "embed_tokens"), graph.output("logits"));
  return graph.encode();
}

function rotaryTables(graph: Graph, config: LlamaConfig): string[] {
  const [rows, columns] = [config.max_position_embeddings, headSizeOf(config) / 2];
  const angle = (cell: number): number =>
    Math.floor(cell / columns) / config.rope_theta ** ((cell % columns) / columns);
  return [Math.cos, Math.sin].map((wave) => {
    const table = Float32Array.from({ length: rows * columns }, (_, cell) => wave(angle(cell)));
    return graph.constant(wave.name, [rows, columns], table);
  });
}
