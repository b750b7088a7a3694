import { TransformStream } from "web-streams-polyfill";

export class TextDecoderStream extends TransformStream<Uint8Array, string> {
  constructor(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    const decoder = new TextDecoder(label, options);
    const pass = (text: string, next: { enqueue(text: string): void }): void => {
      if (text) next.enqueue(text);
    };
    super({
      transform: (bytes, next) => pass(decoder.decode(bytes, { stream: true }), next),
      flush: (next) => pass(decoder.decode(), next),
    });
  }
}
