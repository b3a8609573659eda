// Loopback proxies between a client and the sandbox's API server. None connects anywhere else.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import * as net from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

/** Listens until the test ends, and returns the port. */
export async function listen(t, server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** The API server's own certificate and key, for a server that clients are to trust like it. */
export function identity({ folder, controlPlane }) {
  return { cert: controlPlane.ca, key: readFileSync(join(folder, "apiserver.key")) };
}

/** A copy of a kubeconfig, with more fields for its cluster, or with another user. */
export function kubeconfigWith(sandbox, { cluster = {}, user = undefined, base = sandbox.kubeconfig }) {
  const config = JSON.parse(readFileSync(base, "utf8"));
  Object.assign(config.clusters[0].cluster, cluster);
  config.users[0].user = user ?? config.users[0].user;
  const path = join(sandbox.folder, `${randomUUID()}.kubeconfig`);
  writeFileSync(path, JSON.stringify(config, null, 2));
  return path;
}

/** One HTTP call, and what a proxy can do with it. A call with which nothing is done hangs. */
class Call {
  constructor(sandbox, request, response, body) {
    const { pathname: path, searchParams: query } = new URL(request.url, sandbox.url);
    Object.assign(this, { sandbox, request, response, body, path, query, method: request.method });
    this.isWatch = query.has("watch");
    this.isWrite = this.method !== "GET" && !query.has("dryRun");
    this.writesRequest = this.isWrite && path.includes("/opsrequests");
  }

  async #send() {
    const { method, headers, url } = this.request;
    const sent = https.request(this.sandbox.url + url, { method, headers, ca: this.sandbox.controlPlane.ca });
    this.response.on("close", () => sent.destroy());
    const [reply] = await once(sent.on("error", () => {}).end(this.body), "response");
    return reply.on("error", () => {});
  }

  async pass() {
    const reply = await this.#send();
    this.response.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.pipe(this.response);
  }

  /** Lets the API server carry it out, and withholds the reply. */
  async carryOut() {
    if (!this.isWatch) await buffer(await this.#send());
  }

  answer(code, body = { kind: "Status", apiVersion: "v1", status: "Failure", code, message: `injected ${code}` }) {
    this.response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
  }

  drop() {
    this.response.destroy();
  }
}

/** A proxy that gives each call to `handle`. Its `kubeconfig` has the rights of `base`. */
export async function faultyProxy(t, sandbox, handle, base = sandbox.kubeconfig) {
  const proxy = { calls: [], handle, kubeconfig: "" };
  const server = https.createServer(identity(sandbox), async (request, response) => {
    try {
      const call = new Call(sandbox, request, response, await buffer(request));
      await proxy.handle(call, proxy.calls.push(call) - 1);
    } catch (error) {
      // A client may leave at any moment.
      if (!response.destroyed && error.code !== "ECONNRESET") throw error;
    }
  });
  const port = await listen(t, server);
  proxy.kubeconfig = kubeconfigWith(sandbox, { cluster: { server: `https://127.0.0.1:${port}` }, base });
  return proxy;
}

function splice(client, url) {
  const server = net.connect(Number(new URL(url).port), "127.0.0.1").on("error", () => client.destroy());
  client.on("close", () => server.destroy()).pipe(server).pipe(client);
}

/** An HTTP proxy whose every tunnel leads to `url`, and which wants `login` as `user:password` if given. */
export async function httpProxy(t, url, login = undefined) {
  const proxy = { tunnels: 0, address: "" };
  const server = http.createServer().on("connect", ({ headers }, client) => {
    if (login && headers["proxy-authorization"] !== `Basic ${btoa(login)}`) {
      return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    }
    proxy.tunnels += 1;
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(client, url);
  });
  proxy.address = `127.0.0.1:${await listen(t, server)}`;
  return proxy;
}

/** The same for SOCKS 5. */
export async function socksProxy(t, url, login = undefined) {
  const proxy = { tunnels: 0, address: "" };
  const server = net.createServer(async (client) => {
    const next = () => new Promise((resolve) => client.once("data", resolve));
    await next();
    client.write(Buffer.of(5, login ? 2 : 0));
    if (login) {
      const given = await next();
      const [user, password] = [given.subarray(2, 2 + given[1]), given.subarray(3 + given[1])];
      if (`${user}:${password}` !== login) return client.end(Buffer.of(1, 1));
      client.write(Buffer.of(1, 0));
    }
    await next();
    proxy.tunnels += 1;
    client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    splice(client, url);
  });
  proxy.address = `127.0.0.1:${await listen(t, server)}`;
  return proxy;
}
