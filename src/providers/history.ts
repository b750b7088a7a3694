import { AxeError } from "../core/errors.ts";
import type { AssistantMessage, Media, Message, ToolMessage, ToolResult, UserMessage } from "../core/message.ts";
import type { ModelRequest } from "../core/model.ts";
import { isBlank } from "../core/text.ts";
import type { Target } from "./target.ts";

/**
 * Makes a conversation valid for one provider, whichever providers wrote it. Afterwards every echo is this model's own,
 * call ids are legal and unique, no assistant turn is empty, and the wire can carry all media.
 */
export function historyFitter(target: Target, media: RegExp): (request: ModelRequest) => Message[] {
  let known: { hasTools: boolean; fit: FitMessage; given: Message[]; fitted: Message[] } | undefined;
  return ({ messages, tools }) => {
    const hasTools = tools.length > 0;
    // A turn mostly just adds to the last one, and then only its new messages need the work.
    if (known?.hasTools !== hasTools || known.given.some((message, position) => message !== messages[position])) {
      known = { hasTools, fit: messageFitter(target, media, hasTools), given: [], fitted: [] };
    }
    for (const message of messages.slice(known.given.length)) {
      known.fitted.push(...known.fit(message));
      known.given.push(message);
    }
    return known.fitted.slice();
  };
}

type FitMessage = (message: Message) => Message[];

/** It must be given a conversation's messages in their order. */
function messageFitter(target: Target, media: RegExp, hasTools: boolean): FitMessage {
  const source = echoSource(target);
  const usedIds = new Set<string>();
  let newIds = new Map<string, string>();
  let serial = 0;
  // Mistral's models take only nine letters and digits, wherever they are served.
  const isLegal = /[sx]tral/i.test(target.model) ? (id: string) => /^[a-z\d]{9}$/i.test(id) : isPortableId;

  function fitAssistant({ text, toolCalls, echo }: AssistantMessage): Message[] {
    // Most APIs refuse tool blocks in a request that offers no tools.
    if (toolCalls.length > 0 && !hasTools) {
      const calls = toolCalls.map(({ name, input }) => `[Called ${name} with ${JSON.stringify(input)}]`);
      return [{ role: "assistant", text: [text, ...calls].join("\n").trim(), toolCalls: [] }];
    }
    const own = echo?.source === source ? echo : undefined;
    newIds = new Map();
    for (const { id } of toolCalls) {
      let fitted = id;
      if (!own && (!isLegal(id) || usedIds.has(id))) {
        do fitted = `call${String(++serial).padStart(5, "0")}`;
        while (usedIds.has(fitted));
      }
      usedIds.add(fitted);
      newIds.set(id, fitted);
    }
    if (toolCalls.length === 0 && isBlank(text)) return [];
    const calls = toolCalls.map((call) => ({ ...call, id: newIds.get(call.id) ?? call.id }));
    return [{ role: "assistant", text, toolCalls: calls, echo: own }];
  }

  function fitResults(message: ToolMessage): Message {
    const results = message.results.map((result) => ({
      ...withoutForeignMedia(result, media),
      callId: newIds.get(result.callId) ?? result.callId,
    }));
    if (hasTools) return { role: "tool", results };
    const text = results.map((result) => `[Result of ${result.name}]\n${result.text}`).join("\n\n");
    return { role: "user", text, media: results.flatMap((result) => result.media ?? []) };
  }

  return (message) => {
    if (message.role === "assistant") return fitAssistant(message);
    return [message.role === "tool" ? fitResults(message) : checkAttachments(message, target, media)];
  };
}

/** Every turn sends the whole conversation again. A fitted message keeps its identity, and so can keep its wire form. */
export function oncePerMessage<Form, Context = void>(
  convert: (message: Message, context: Context) => Form,
): (message: Message, context: Context) => Form {
  const forms = new WeakMap<Message, Form>();
  return (message, context) => {
    let form = forms.get(message);
    if (form === undefined) {
      form = convert(message, context);
      forms.set(message, form);
    }
    return form;
  };
}

/** Signed reasoning is valid only for the model that wrote it. */
export function echoSource({ api, provider, model }: Target): string {
  return `${api}:${provider}/${model}`;
}

/** Writing to a cache costs extra, so a lone message that no later turn will repeat is left out of it. */
export function cachesMessages({ cache, tools, messages }: ModelRequest): boolean {
  return cache && (tools.length > 0 || messages.length > 1) && messages.at(-1)?.role !== "assistant";
}

/** Legal on every wire, though not with every model. */
export function isPortableId(id: string): boolean {
  return /^[\w-]{1,40}$/.test(id);
}

/** Joins neighbours of one role, for the APIs whose roles must alternate. */
export function alternate<Role, Block>(turns: { role: Role; content: Block[] }[]): { role: Role; content: Block[] }[] {
  const joined: typeof turns = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role) last.content = [...last.content, ...turn.content];
    else if (turn.content.length > 0) joined.push(turn);
  }
  return joined;
}

export function dataUrl({ mediaType, data }: Media): string {
  return `data:${mediaType};base64,${data}`;
}

export function isImage({ mediaType }: Media): boolean {
  return mediaType.startsWith("image/");
}

function checkAttachments(message: UserMessage, { provider, model }: Target, accepted: RegExp): UserMessage {
  const foreign = message.media?.find(({ mediaType }) => !accepted.test(mediaType));
  if (!foreign) return message;
  const fault = `${provider}/${model} cannot take ${foreign.name ?? "an attachment"} (${foreign.mediaType})`;
  throw new AxeError("usage", `${fault}. Convert it to text or a PNG image, or use another provider.`);
}

function withoutForeignMedia(result: ToolResult, accepted: RegExp): ToolResult {
  const foreign = result.media?.filter(({ mediaType }) => !accepted.test(mediaType)) ?? [];
  if (foreign.length === 0) return result;
  const notes = foreign.map(({ mediaType }) => `[Left out: ${mediaType} content, which this provider cannot take]`);
  const media = result.media?.filter((item) => !foreign.includes(item));
  return { ...result, text: [result.text, ...notes].filter(Boolean).join("\n"), media };
}
