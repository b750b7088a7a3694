// node lock-holder.js LOCK             holds the lock until it is killed
// node lock-holder.js LOCK FILE TIMES  adds one to the number in FILE that many times
import fs from "node:fs";
import { createNodeHost } from "../../src/host/node/index.ts";
import { acquireLock } from "../../src/storage/lock.ts";

const [lock, counter, times] = process.argv.slice(2);
const take = () => acquireLock(createNodeHost(), lock, { signal: new AbortController().signal });

if (!counter) {
  await take();
  console.log(process.pid);
}
for (let done = 0; done < Number(times); done++) {
  const release = await take();
  fs.writeFileSync(counter, String(Number(fs.readFileSync(counter, "utf8")) + 1));
  release();
}
