import assert from "node:assert/strict";
import { AxeError } from "../../src/core/errors.ts";
import { Secrets } from "../../src/core/secrets.ts";
import { createNodeHost } from "../../src/host/node/index.ts";
import { entryStarts, formatEntry } from "../../src/memory/format.ts";
import { bypassesProxy } from "../../src/net/no-proxy.ts";
import { readProfile } from "../../src/providers/aws/profile.ts";
import { baseUrlOf } from "../../src/providers/base-url.ts";
import { secretsInUrl } from "../../src/providers/credentials.ts";
import { htmlToText } from "../../src/tools/web/html-text.ts";
import type { Target } from "../fuzz.ts";
import { damageBytes } from "./damage.ts";
import type { Dice } from "./dice.ts";

const HOST = createNodeHost({ HOME: "/nonexistent" });
const PROFILE = "; note\n[default]\naws_access_key_id = a # ours\n[profile 'ci']\r\ncredential_process=b\n";
const MEMORY = "## 2026-02-27T03:15:00Z\n**Task:** a\n**Result:** b\n\n## 2026-02-27T03:15:00.5+01:00\r\nc\n";
const PAGE = `<!doctype html><title>a</title><script>b</script><h1>c &amp; d</h1><ul><li><a href="/e">f</a><ol><li>g</ul>
<pre> h\n</pre><table><tr><th>i<td>j<br>k</table><img alt="l"><!-- m --><svg><p>n</svg>`;

const damaged = (text: string, dice: Dice): string => damageBytes(Buffer.from(text), dice).toString();

/** The decoders of settings, files and pages. */
export const TEXT_TARGETS: Record<string, Target> = {
  async "aws-profile"(dice) {
    const bytes = damageBytes(Buffer.from(PROFILE), dice);
    const fs = { ...HOST.fs, stat: () => HOST.fs.stat("."), read: () => bytes };
    return readProfile({ ...HOST, fs }).values.size > 0 ? "read" : "empty";
  },

  async "no-proxy"(dice) {
    const list = damaged(".a.test:443, 192.0.2.1,198.51.100.0/24 [2001:db8::2]:80,2001:db8:1::/48", dice);
    const url = dice.pick(["https://b.a.test", "http://198.51.100.7", "http://[2001:db8::2]"]);
    return bypassesProxy(new URL(url), list) ? "direct" : "proxied";
  },

  async "base-url"(dice) {
    const address = damaged(dice.pick(["https://me:p%40ss@h.test:1/v1?key=k", "[::1]:99/sub", "h.test"]), dice);
    secretsInUrl(address);
    try {
      assert.match(baseUrlOf({ ...HOST, env: { OLLAMA_HOST: address } }, "ollama").protocol, /^https?:$/);
      return "read";
    } catch (error) {
      if (error instanceof AxeError) return "refused";
      throw error;
    }
  },

  async memory(dice) {
    const before = Buffer.concat([damageBytes(Buffer.from(MEMORY), dice), Buffer.from("\n")]);
    const entry = formatEntry(0, { task: damaged(MEMORY, dice), result: damaged(MEMORY, dice) }, new Secrets());
    const starts = entryStarts(Buffer.concat([before, Buffer.from(entry)]));
    assert.deepEqual(starts, [...entryStarts(before), before.length], "an entry was forged or lost");
    return "read";
  },

  async html(dice) {
    return (await htmlToText(damaged(PAGE, dice), 10_000, new AbortController().signal)) ? "read" : "empty";
  },
};
