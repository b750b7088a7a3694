import assert from "node:assert/strict";
import crypto from "node:crypto";
import zlib from "node:zlib";
import fc from "fast-check";
import { contract } from "./support/contract.js";

contract("hashes, random bytes and base64", async ({ call }) => {
  const lenient = ["+/8=", "+/8", "-_8", "aG\nk= ", "aGk=aGk=", "a!Gk", "aGkha", ""];
  const found = await call(({ host: { codec } }, texts) => {
    const view = new Uint8Array([0, 251, 255, 0]).subarray(1, 3);
    const hashes = [codec.sha256("é"), codec.hmacSha256(view, "é")];
    return {
      encoded: [...hashes, view].map(codec.toBase64),
      decoded: texts.map((text) => [...codec.fromBase64(text)]),
      random: [codec.randomBytes(16), codec.randomBytes(16)].map(codec.toBase64),
    };
  }, lenient);
  const hashes = [crypto.createHash("sha256"), crypto.createHmac("sha256", Buffer.from([251, 255]))];
  assert.deepEqual(found.encoded, [...hashes.map((hash) => hash.update("é").digest("base64")), "+/8="]);
  assert.deepEqual(
    found.decoded,
    lenient.map((text) => [...Buffer.from(text, "base64")]),
  );
  assert.equal(found.random[0].length, 24);
  assert.notEqual(found.random[0], found.random[1]);
});

contract("data is encoded as JSON.stringify writes it, but for half of a surrogate pair", async ({ world, call }) => {
  const unit = fc.oneof(fc.nat(0x100), fc.nat(0xffff), fc.integer({ min: 0xd7ff, max: 0xe000 }));
  const stringUnit = unit.map((code) => String.fromCharCode(code));
  const samples = fc.sample(fc.jsonValue({ stringUnit }), { seed: 1, numRuns: 2000 });
  world.write("work/samples.json", JSON.stringify(samples));
  const found = await call(async ({ host: { codec, fs }, failureOf }) => {
    fs.write("copy.json", codec.encodeJson(JSON.parse(new TextDecoder().decode(fs.read("samples.json")))));
    const odd = { a: undefined, b: [undefined, () => {}, NaN, -0, 1e21], c: () => {}, 7: new Date(0), d: undefined };
    const endless = Array.from({ length: 100_000 }).reduce((inner) => [inner], 1);
    return [new TextDecoder().decode(codec.encodeJson(odd)), await failureOf(() => codec.encodeJson(endless))];
  });
  const withHalves = JSON.stringify(samples).replace(/\\(?:u(d...)|.)/g, (whole, half) =>
    half ? String.fromCharCode(Number.parseInt(half, 16)) : whole,
  );
  assert.ok(!withHalves.isWellFormed());
  assert.ok(world.read("work/copy.json") === withHalves.toWellFormed());
  assert.deepEqual(found, ['{"7":"1970-01-01T00:00:00.000Z","b":[null,null,null,0,1e+21]}', "RangeError"]);
});

contract("decompression stops at the limit, keeps what was cut short, and refuses garbage", async ({ world, call }) => {
  const text = Array.from({ length: 20_000 }, (_, index) => index).join();
  for (const [format, compress] of Object.entries({ gzip: zlib.gzipSync, deflate: zlib.deflateSync })) {
    world.write("work/packed", compress(text));
    const [whole, limited, cut, garbage] = await call(async ({ host, failureOf }, format) => {
      const bytes = host.fs.read("packed");
      const unpack = async (input, limit) =>
        new TextDecoder().decode(await host.codec.decompress(format, input, limit));
      const texts = [unpack(bytes, Infinity), unpack(bytes, 5), unpack(bytes.subarray(0, 9000), 1e9)];
      return Promise.all([...texts, failureOf(() => unpack(bytes.subarray(1), 1e9))]);
    }, format);
    assert.deepEqual([whole, limited, garbage], [text, "0,1,2", "Z_DATA_ERROR"]);
    assert.ok(cut.length > 9000 && text.startsWith(cut));
  }
});

contract("gzip has many members, and may be padded", async ({ world, call }) => {
  world.write("work/packed", Buffer.concat([zlib.gzipSync("a"), zlib.gzipSync("b"), Buffer.alloc(20)]));
  const bytes = await call(async ({ host }) => [...(await host.codec.decompress("gzip", host.fs.read("packed"), 9))]);
  assert.deepEqual(bytes, [97, 98]);
});
