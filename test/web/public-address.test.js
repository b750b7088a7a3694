// Addresses here are only values: nothing is sent to them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { BlockList } from "node:net";
import { test } from "node:test";
import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { isPublicAddress } from "../../src/net/public-address.ts";

const REGISTRY = fs
  .readFileSync(new URL("fixtures/iana-special-purpose.txt", import.meta.url), "utf8")
  .match(/^[\da-f.:]+\/\d+/gm);
const IPV4_BLOCKS = [...REGISTRY.filter((block) => !block.includes(":")), "224.0.0.0/4", "168.63.129.16/32"];

function edgesOf(block) {
  const family = block.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;
  return [family.networkAddressFromCIDR(block), family.broadcastAddressFromCIDR(block)].map(String);
}

function asHex(ipv4) {
  return Buffer.from(ipv4.split(".").map(Number)).toString("hex").replace(/^..../, "$&:");
}

const carriersOf = (ipv4) => [`::ffff:${ipv4}`, `::FFFF:${asHex(ipv4)}`, `64:ff9b::${ipv4}`, `64:ff9b::${asHex(ipv4)}`];

test("both ends of every block in IANA's special-purpose registries are refused", () => {
  assert.equal(REGISTRY.length, 51);
  assert.deepEqual(REGISTRY.flatMap(edgesOf).filter(isPublicAddress), []);
});

test("a special IPv4 address is refused in its mapped and NAT64 forms", () => {
  assert.deepEqual(IPV4_BLOCKS.flatMap(edgesOf).flatMap(carriersOf).filter(isPublicAddress), []);
});

test("the other forms that wrap an IPv4 address are refused whatever they wrap", () => {
  for (const ipv4 of [...IPV4_BLOCKS.flatMap(edgesOf), "11.0.0.1"]) {
    const hex = asHex(ipv4);
    const forms = [
      `::${ipv4}`,
      `::${hex}`,
      `::ffff:0:${hex}`,
      `64:ff9b:1::${hex}`,
      `2002:${hex}::1`,
      `2001:0:${hex}::1`,
    ];
    assert.deepEqual(forms.filter(isPublicAddress), []);
  }
});

test("an IPv4 address, plain or carried, is public exactly when it is outside those blocks", () => {
  const blocks = new BlockList();
  for (const [start, bits] of IPV4_BLOCKS.map((block) => block.split("/"))) blocks.addSubnet(start, Number(bits));
  const toNumber = (address) => address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
  const neighbours = IPV4_BLOCKS.flatMap(edgesOf).flatMap((edge) => [toNumber(edge) - 1, toNumber(edge) + 1]);
  const sampled = fc.sample(fc.noBias(fc.nat(2 ** 32 - 1)), { seed: 1, numRuns: 2000 });
  for (const number of [...neighbours, ...sampled]) {
    const ipv4 = [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join(".");
    for (const form of [ipv4, ...carriersOf(ipv4)]) assert.equal(isPublicAddress(form), !blocks.check(ipv4), form);
  }
});

test("IPv6 is public only within global unicast space", () => {
  const inside = ["2000::", "2001:200::", "2001:db7:ffff::", "2001:db9::", "2003::", "2620:4f:8001::", "3fff:1000::"];
  assert.deepEqual(inside.filter(isPublicAddress), inside);
  assert.deepEqual(
    ["1fff:ffff::", "4000::", "fec0::1", "ff02::1", "ff0e::1", "fe80::1%eth0"].filter(isPublicAddress),
    [],
  );
});

test("text that is not a plain address is refused", () => {
  assert.deepEqual(["", "example.com", "011.0.0.1", "11.1", "0xb000001", " 11.0.0.1"].filter(isPublicAddress), []);
});
