import assert from "node:assert/strict";
import net from "node:net";
import { eventually } from "../support/world.js";
import { contract } from "./support/contract.js";

contract("a request is sent as it is, and its answer comes back as it is", async ({ world, call }) => {
  const seen = [];
  const url = await world.serve(async (request, response) => {
    const { connection, ...headers } = request.headers;
    seen.push([request.method, request.url, headers, Buffer.concat(await request.toArray()).toString()]);
    response.writeHead(302, { Location: "/next", "X-Twice": ["a", "b"], "X-Latin": "é" }).end(Buffer.from("moved"));
  });
  const answer = await call(async ({ send, readText }, url) => {
    await send({ url: `${url}/a b?q=é{|}"#part`, method: "POST", headers: { "x-a": "1" }, body: "é\ud800" });
    await send({ url, method: "PUT", body: Uint8Array.of(0, 97, 0).subarray(1, 2) });
    await send({ url, method: "POST", body: "" });
    const { status, headers, body } = await send({ url });
    return [status, headers.location, headers["x-twice"], headers["x-latin"], await readText(body)];
  }, url);
  const { host } = new URL(url);
  assert.deepEqual(answer, [302, "/next", "a, b", "é", "moved"]);
  assert.deepEqual(seen, [
    ["POST", "/a%20b?q=%C3%A9{|}%22", { host, "x-a": "1", "content-length": "5" }, "é\ufffd"],
    ["PUT", "/", { host, "content-length": "1" }, "a"],
    ["POST", "/", { host, "content-length": "0" }, ""],
    ["GET", "/", { host }, ""],
  ]);
});

contract("a connection is used again, and replaced once the server has closed it", async ({ world, call }) => {
  const sockets = [];
  const url = await world.serve((request, response) => {
    sockets.push(request.socket);
    response.setHeader("connection", sockets.length === 20 ? "close" : "keep-alive").end("x");
  });
  await call(async ({ send, readText }, url) => {
    for (let count = 0; count < 30; count++) await readText((await send({ url })).body);
  }, url);
  assert.equal(new Set(sockets).size, 2);
});

contract("a body arrives in parts, and leaving it closes the connection", async ({ world, start }) => {
  let closed = 0;
  const url = await world.serve((_, response) => response.on("close", () => closed++).write("first"));
  const run = start(
    async ({ send, terminal, readText }, url) => {
      for await (const chunk of (await send({ url })).body) {
        terminal.stderr.write(String(chunk.length));
        break;
      }
      await readText(terminal.stdin.read());
    },
    url,
    { stdin: null },
  );
  await eventually(() => closed === 1 && run.output.stderr === "5");
  assert.equal(run.child.exitCode, null);
});

contract("aborting gives the reason and drops the connection, at any stage", async ({ world, start }) => {
  let closed = 0;
  const url = await world.serve((request, response) => {
    response.on("close", () => closed++);
    if (request.url === "/silent") world.write("work/asked", "");
    else response.write("part");
  });
  const run = start(
    async ({ host, terminal, send, readText, sleep, failureOf }, url) => {
      const reason = Object.assign(new Error(), { code: "MINE" });
      const controller = new AbortController();
      const { signal } = controller;
      const [reading, unread] = [await send({ url, signal }), await send({ url, signal })];
      const waiting = [() => readText(reading.body), () => send({ url: `${url}/silent`, signal })].map(failureOf);
      while (!host.fs.stat("asked")) await sleep(5);
      controller.abort(reason);
      const late = [() => readText(unread.body), () => send({ url, signal })].map(failureOf);
      await readText(terminal.stdin.read());
      return Promise.all([...waiting, ...late]);
    },
    url,
    { stdin: null },
  );
  await eventually(() => closed === 3);
  run.child.stdin.end();
  assert.deepEqual((await run).json, Array(4).fill("MINE"));
});

contract("broken exchanges fail with Node's codes", async ({ world, call }) => {
  const replies = {
    "/nothing": "",
    "/short": "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\npart",
    "/unended": "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n",
    "/until-closed": "HTTP/1.0 200 OK\r\n\r\nwhole",
    "/many-headers": `HTTP/1.1 200 OK\r\n${"set-cookie: a\r\n".repeat(300)}connection: close\r\n\r\n`,
  };
  const url = await world.serve((request) => request.socket.end(replies[request.url]));
  const gone = net.createServer();
  await new Promise((resolve) => gone.listen(0, "127.0.0.1", resolve));
  const requests = [...Object.keys(replies).map((path) => ({ url: url + path })), { url, headers: { a: "1\r\nb: 2" } }];
  requests.unshift({ url: `http://127.0.0.1:${gone.address().port}` });
  gone.close();
  const codes = await call(
    ({ send, readText, failureOf }, requests) =>
      Promise.all(requests.map((request) => failureOf(async () => readText((await send(request)).body)))),
    requests,
  );
  const resets = Array(3).fill("ECONNRESET");
  assert.deepEqual(codes, ["ECONNREFUSED", ...resets, "no failure", "no failure", "ERR_INVALID_CHAR"]);
});

contract("long headers and an unasked change of protocol are answers like any other", async ({ world, call }) => {
  const replies = {
    "/long": `HTTP/1.1 200 OK\r\nset-cookie: ${"a".repeat(100_000)}\r\nconnection: close\r\n\r\nwhole`,
    "/upgrade": "HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: other\r\n\r\n",
  };
  const url = await world.serve((request) => request.socket.end(replies[request.url]));
  const answers = await call(async ({ send, readText }, url) => {
    const [long, upgrade] = [await send({ url: `${url}/long` }), await send({ url: `${url}/upgrade` })];
    return [long.status, await readText(long.body), upgrade.status, await readText(upgrade.body)];
  }, url);
  assert.deepEqual(answers, [200, "whole", 101, ""]);
});

contract("a name is resolved, unless the request is pinned to an address", async ({ world, call }) => {
  const { port } = new URL(await world.serve((request, response) => response.end(request.headers.host)));
  const [addresses, ...hosts] = await call(async ({ host, send, readText }, port) => {
    const named = await send({ url: `http://localhost:${port}` });
    const pinned = await send({ url: `http://pinned.test:${port}`, address: "127.0.0.1" });
    return [await host.net.resolve("localhost"), await readText(named.body), await readText(pinned.body)];
  }, port);
  assert.ok(addresses.includes("127.0.0.1"));
  assert.deepEqual(hosts, [`localhost:${port}`, `pinned.test:${port}`]);
});
