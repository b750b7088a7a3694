import { closeSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import protobuf from "protobufjs";

/** The fields of onnx.proto that the graph uses, under their own numbers. */
const SCHEMA = `
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; optional int32 type = 20; }
  message Tensor {
    repeated int64 dims = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9;
    repeated Entry external = 13; optional int32 location = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; }
`;

/** ONNX's element types, by the names that safetensors gives them. */
export const TYPE = { F32: 1, I32: 6, I64: 7, F16: 10, BF16: 16 } as const;

type TypeName = keyof typeof TYPE;
type Attributes = Record<string, number>;
type SafetensorsHeader = Record<string, { dtype: TypeName; shape: number[]; data_offsets: [number, number] }>;

/** Collects an ONNX graph. Each method gives the name of the value that it adds. */
export class Graph {
  readonly #parts = {
    nodes: [] as object[],
    constants: [] as object[],
    inputs: [] as object[],
    outputs: [] as object[],
  };

  input(name: string, type: TypeName): string {
    this.#parts.inputs.push({ name, type: { tensor: { element: TYPE[type] } } });
    return name;
  }

  output(name: string): string {
    this.#parts.outputs.push({ name, type: { tensor: { element: TYPE.F32 } } });
    return name;
  }

  constant(name: string, dims: number[], values: Float32Array): string {
    this.#parts.constants.push({ name, dims, type: TYPE.F32, data: new Uint8Array(values.buffer) });
    return name;
  }

  /** Adds every tensor of a safetensors file by reference, so the graph must be saved beside that file. */
  linkWeights(file: string): void {
    const headerSize = Number(readAt(file, 0, 8).readBigUInt64LE());
    const { __metadata__, ...tensors }: SafetensorsHeader = JSON.parse(readAt(file, 8, headerSize).toString());
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(tensors)) {
      const [start, end] = data_offsets;
      const place = { location: basename(file), offset: 8 + headerSize + start, length: end - start };
      const external = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
      this.#parts.constants.push({ name, dims: shape, type: TYPE[dtype], external, location: 1 });
    }
  }

  /** `operator` may start with its domain, as in `com.microsoft:FusedMatMul`. */
  apply(operator: string, inputs: string[], settings: Attributes = {}, moreOutputs: string[] = []): string {
    const [op, domain] = operator.split(":").reverse();
    const result = `${op}.${this.#parts.nodes.length}`;
    const attributes = Object.entries(settings).map(([name, value]) =>
      Number.isInteger(value) ? { name, type: 2, i: value } : { name, type: 1, f: value },
    );
    this.#parts.nodes.push({ op, domain, inputs, attributes, outputs: [result, ...moreOutputs] });
    return result;
  }

  rename(value: string, name: string): void {
    this.#parts.nodes.push({ op: "Identity", inputs: [value], outputs: [name] });
  }

  encode(): Uint8Array {
    const opsets = [{ version: 17 }, { domain: "com.microsoft", version: 1 }];
    const model = { irVersion: 8, opsets, graph: { name: "model", ...this.#parts } };
    return protobuf.parse(SCHEMA).root.lookupType("Model").encode(model).finish();
  }
}

function readAt(file: string, position: number, length: number): Buffer {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.alloc(length)];
  readSync(descriptor, bytes, { position });
  closeSync(descriptor);
  return bytes;
}
