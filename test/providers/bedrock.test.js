import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { Int64 } from "@smithy/eventstream-codec";
import { SignatureV4 } from "@smithy/signature-v4";
import { awsFrame, encodeReply, say } from "../support/wires.js";
import { CANARY, scenario } from "../support/world.js";
import { ask, connect, fakeRuntime, NEVER, PDF, PNG, READ_FILE, requestOf } from "./in-process.js";

const MODEL_IDS = [
  "m",
  "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  "arn:aws:bedrock:eu-west-1:1:application-inference-profile/a(b)*é",
];
const NO_VARIABLES = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };

class Sha256 {
  constructor(key) {
    this.hash = key ? createHmac("sha256", key) : createHash("sha256");
  }
  update(data) {
    this.hash.update(data);
  }
  async digest() {
    return this.hash.digest();
  }
}

/** What the SDK's signer makes of a request that axe sent. */
async function sdkAuthorization({ url, headers, raw }, credentials) {
  const { host, hostname, pathname, protocol, searchParams } = new URL(url);
  const signer = new SignatureV4({
    service: "bedrock",
    region: "eu-west-1",
    credentials,
    sha256: Sha256,
    applyChecksum: false,
  });
  const signingDate = new Date(headers["x-amz-date"].replace(/(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:"));
  const request = {
    method: "POST",
    protocol,
    hostname,
    path: pathname,
    query: Object.fromEntries(searchParams),
    headers: { host },
    body: raw,
  };
  return (await signer.sign(request, { signingDate })).headers.authorization;
}

test("signatures equal those of the SDK's signer", async () => {
  for (const id of MODEL_IDS) {
    for (const [base, sessionToken] of [
      ["", undefined],
      ["https://gateway.test:8443/a b//c?z=1&a-b=2&a=é", "token/+="],
    ]) {
      const env = { AXE_BEDROCK_BASE_URL: base, AWS_SESSION_TOKEN: sessionToken };
      const { sent } = await ask(`bedrock/${id}`, { system: "台🦀 \ud800", stream: Boolean(base) }, { env });
      const credentials = { accessKeyId: "AKIDTEST", secretAccessKey: `${CANARY}aws`, sessionToken };
      assert.equal(sent.headers.authorization, await sdkAuthorization(sent, credentials));
      assert.equal(sent.headers["x-amz-security-token"], sessionToken);
    }
  }
});

scenario("the SDK's client writes the same path and body, and reads the scripted stream as axe does", async (world) => {
  const { NodeHttpHandler } = await import("@smithy/node-http-handler");
  const credentials = { accessKeyId: "a", secretAccessKey: "b" };
  const client = new BedrockRuntimeClient({
    region: "eu-west-1",
    endpoint: world.url,
    credentials,
    defaultsMode: "standard",
    requestHandler: new NodeHttpHandler(),
  });
  world.defer(() => client.destroy());
  world.reply(say({ text: "Héllo", signature: "SIGNED" }));

  const messages = [
    { role: "user", text: "hi", media: [PNG, PDF] },
    { role: "assistant", text: "Looking.", toolCalls: [{ id: "a", name: "read_file", input: { path: "x" } }] },
    { role: "tool", results: [{ callId: "a", name: "read_file", text: "no", isError: true, media: [PNG] }] },
  ];
  const format = {
    type: "json_schema",
    name: "n",
    schema: { type: "object", properties: {}, additionalProperties: false },
  };
  for (const modelId of MODEL_IDS) {
    const { sent } = await ask(`bedrock/${modelId}`, {
      system: "s",
      messages,
      tools: [READ_FILE],
      temperature: 0,
      maxTokens: 9,
      reasoningEffort: "low",
      format,
    });
    // The SDK drops every field that the API does not have.
    const input = JSON.parse(sent.raw, (key, value) => (key === "bytes" ? Buffer.from(value, "base64") : value));
    await client.send(new ConverseCommand({ modelId, ...input }));
    assert.deepEqual([world.last.url, world.last.body], [new URL(sent.url).pathname, sent.body]);
  }

  let text = "";
  for await (const event of (await client.send(new ConverseStreamCommand({ modelId: "m" }))).stream)
    text += event.contentBlockDelta?.delta.text ?? "";
  assert.equal(text, "Héllo");
});

test("frames from the SDK's codec: every header type, error frames, and any damaged byte", async () => {
  const { type, frames } = encodeReply("bedrock", true, {});
  const read = (frame) => ask("bedrock/m", { stream: true }, { replies: [{ type, frames: [frame, ...frames] }] });
  const values = {
    boolean: true,
    byte: 1,
    short: 2,
    integer: 3,
    long: Int64.fromNumber(4),
    binary: Buffer.alloc(300),
    timestamp: new Date(0),
    uuid: "01020304-0506-0708-090a-0b0c0d0e0f10",
  };
  const others = Object.fromEntries(Object.entries(values).map(([type, value]) => [type, { type, value }]));
  const headers = { ":message-type": "event", ":event-type": "contentBlockDelta" };
  const payload = { contentBlockIndex: 0, delta: { text: "ok" } };
  assert.equal((await read(awsFrame({ ...others, ...headers }, payload))).shown, "ok");

  const failed = await read(
    awsFrame({ ":message-type": "error", ":error-code": "Broken", ":error-message": "it broke" }),
  );
  assert.match(failed.error.message, /it broke \(Broken\)/);

  const frame = awsFrame(headers, payload);
  for (const at of frame.keys()) {
    const { error, shown } = await read(frame.map((byte, index) => (index === at ? byte ^ 1 : byte)));
    assert.match(error.message, /damaged event frame/);
    assert.equal(shown, "");
  }
});

test("the region's sources, in order, and a bearer token before a signature", async () => {
  const env = {
    AWS_REGION: "a-1",
    AWS_DEFAULT_REGION: "b-1",
    AXE_BEDROCK_REGION: "c-1",
    AWS_BEARER_TOKEN_BEDROCK: "token",
  };
  for (const [name, region] of [...Object.entries(env).slice(0, 3), ["", "d-1"]]) {
    const { sent } = await ask("bedrock/m", {}, { env, providers: { bedrock: { region: "d-1" } } });
    assert.deepEqual(
      [new URL(sent.url).host, sent.headers.authorization],
      [`bedrock-runtime.${region}.amazonaws.com`, "Bearer token"],
    );
    env[name] = "";
  }
});

scenario("profiles, as people save them", async (world) => {
  const clean =
    "[default]\naws_access_key_id = NO\naws_secret_access_key = no\n\n[ci]\naws_access_key_id=AKID\naws_secret_access_key = a#b=\n";
  const forms = [
    clean,
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    clean.replaceAll("aws_", "  AWS_").replace("[ci]", "; note\n[ ci ] # ours").trimEnd(),
  ];
  const files = [
    ...forms.map((text) => ["home/.aws/credentials", text, {}]),
    ["home/other", clean, { AWS_SHARED_CREDENTIALS_FILE: "~/other" }],
    ["home/.aws/config", clean.replace("[ci]", "[profile ci]"), { AWS_SHARED_CREDENTIALS_FILE: world.path("none") }],
  ];
  for (const [file, text, env] of files) {
    world.write(file, text);
    const { sent } = await ask(
      "bedrock/m",
      {},
      { env: { ...NO_VARIABLES, HOME: world.path("home"), AWS_PROFILE: "ci", ...env } },
    );
    assert.equal(
      sent.headers.authorization,
      await sdkAuthorization(sent, { accessKeyId: "AKID", secretAccessKey: "a#b=" }),
    );
  }
});

scenario("a profile that cannot be used says why", async (world) => {
  const profiles = [
    ["sso_session = x", /single sign-on.*export-credentials/],
    ["role_arn = x\naws_access_key_id = a\naws_secret_access_key = b", /uses a role/],
    ["aws_access_key_id = a", /must give an access key id and a secret/],
    [`credential_process = echo ${CANARY}x`, /output of credential_process of .* must give/],
  ];
  for (const [lines, pattern] of profiles) {
    world.write("home/.aws/config", `[default]\n${lines}\n`);
    const { error } = await ask("bedrock/m", {}, { env: { ...NO_VARIABLES, HOME: world.path("home") } });
    assert.equal(error.kind, "config");
    assert.match(error.message, pattern);
  }
});

scenario("credential_process is asked again shortly before its answer expires", async (world) => {
  const answer = {
    Version: 1,
    AccessKeyId: "AKID",
    SecretAccessKey: `${CANARY}secret`,
    SessionToken: `${CANARY}token`,
    Expiration: "1970-01-01T00:05:00Z",
  };
  const script = world.write(
    "vault",
    `#!/bin/sh\necho >> ${world.path("count")}\necho '${JSON.stringify(answer, null, 1)}'\n`,
    0o755,
  );
  world.write("home/.aws/config", `[default]\ncredential_process = ${script}\n`);
  const runtime = fakeRuntime({ env: { ...NO_VARIABLES, HOME: world.path("home") } });
  for (const [now, count] of [
    [0, 1],
    [200_000, 1],
    [290_000, 2],
  ]) {
    runtime.host.now = () => now;
    await (await connect(runtime, "bedrock/m"))(requestOf(), { signal: NEVER });
    assert.equal(Math.min(world.read("count").length, 2), count);
  }
  assert.equal(runtime.requests[0].headers["x-amz-security-token"], answer.SessionToken);
  assert.equal(runtime.secrets.redact(`${answer.SecretAccessKey} ${answer.SessionToken}`), "[redacted] [redacted]");
});
