import { type Decode, shell } from "../shell.ts";

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    return shell.encodeUtf8(String(text));
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const bytes = shell.encodeUtf8(text.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    while (isContinuation(bytes[written])) written--;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    return { read: shell.decodeUtf8(fitting, true)?.length ?? 0, written };
  }
}

function isContinuation(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #decodeNext: Decode | undefined;
  #isStreaming = false;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    const encoding = shell.encodingOf(label);
    if (!encoding) {
      throw withCode("ERR_ENCODING_NOT_SUPPORTED", new RangeError(`The "${label}" encoding is not supported`));
    }
    this.encoding = encoding;
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(input: ArrayBufferView | ArrayBuffer = new Uint8Array(), { stream = false } = {}): string {
    const bytes = toBytes(input);
    if (!stream && !this.#isStreaming && this.encoding === "utf-8") {
      const whole = shell.decodeUtf8(bytes, this.ignoreBOM);
      if (whole !== undefined) return whole;
    }
    this.#isStreaming = stream;
    this.#decodeNext ??= shell.createDecoder(this.encoding, this.fatal, this.ignoreBOM);
    const text = this.#decodeNext(bytes, !stream);
    if (text !== undefined) return text;
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    throw withCode("ERR_ENCODING_INVALID_ENCODED_DATA", new TypeError(message));
  }
}

function toBytes(input: ArrayBufferView | ArrayBuffer): Uint8Array {
  if (input instanceof Uint8Array) return input;
  return ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
    : new Uint8Array(input);
}

function withCode(code: string, error: Error): Error {
  return Object.assign(error, { code });
}
