// Proxies, kubeconfigs, logins and a failing API server, beside kubectl wherever it has a say.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { parse } from "yaml";
import { waitFor } from "../../sandbox/index.ts";
import { object, shrink, startWorld } from "./controller-scenario.ts";
import { faultyProxy, httpProxy, identity, kubeconfigWith, listen, socksProxy } from "./live-proxies.ts";
import { installOperator, request, save, userWith } from "./live-support.ts";

const SECRET = "hunter2";
const jwt = (exp) => `e30.${Buffer.from(JSON.stringify({ exp })).toString("base64url")}.signature`;
const FRESH_TOKEN = jwt(4_000_000_000);
let world, sandbox, shop, plan, adminToken;

before(async () => {
  world = await startWorld({ audit: false });
  ({ sandbox } = world);
  await installOperator(sandbox, "main");
  ({ adminToken } = sandbox.controlPlane);
  shop = await world.scenario("prod");
  world.standIn.stop();
  plan = ["plan", "--live", "-n", "prod", "-f", save(sandbox, request("drop", shrink(1)))];
});
after(() => world.stop());

const kubectl = (options, flags = []) =>
  sandbox.tryKubectl(["get", "--raw", "/api/v1/namespaces/prod/pods", ...flags], options);

function file(content, mode = 0o600) {
  const path = join(sandbox.folder, randomUUID());
  writeFileSync(path, content, { mode });
  return path;
}

/** Both clients succeed. Gives by how much `count` grew for kubectl, and for podplan. */
async function bothWork(options, count = () => 0) {
  const growth = [];
  for (const run of [() => kubectl(options), () => sandbox.podplan(plan, options)]) {
    const earlier = count();
    const { status, stderr } = await run();
    assert.equal(status, 0, stderr);
    growth.push(count() - earlier);
  }
  return growth;
}

async function bothFail(options, pattern) {
  assert.notEqual((await kubectl(options)).status, 0);
  const { status, stdout, stderr } = await sandbox.podplan(plan, options);
  assert.equal(status, 2, stderr);
  assert.match(stderr, pattern);
  assert.doesNotMatch(stdout + stderr, new RegExp(SECRET));
}

test("a proxy is taken exactly where kubectl takes it", async (t) => {
  // This address is the sandbox's too, but no client takes it for loopback, which is never proxied.
  const server = sandbox.url.replace("127.0.0.1", "0.0.0.0");
  const remote = kubeconfigWith(sandbox, { cluster: { server, "tls-server-name": "127.0.0.1" } });
  const [open, guarded] = [await httpProxy(t, sandbox.url), await httpProxy(t, sandbox.url, "me:p@ss")];
  const [socks, guardedSocks] = [await socksProxy(t, sandbox.url), await socksProxy(t, sandbox.url, "me:p@ss")];
  const configured = (url) => kubeconfigWith(sandbox, { cluster: { "proxy-url": url } });
  const HTTPS_PROXY = `http://${open.address}`;
  for (const [proxy, kubeconfig, env, isTaken] of [
    [open, remote, { HTTPS_PROXY }, true],
    [open, remote, { https_proxy: open.address, NO_PROXY: "0.0.0.0:1,,other.example" }, true],
    [open, remote, { HTTPS_PROXY, NO_PROXY: "other.example, 0.0.0.0," }, false],
    [open, remote, { HTTPS_PROXY, no_proxy: "0.0.0.0/8" }, false],
    [open, sandbox.kubeconfig, { HTTPS_PROXY }, false],
    [open, configured(HTTPS_PROXY), { NO_PROXY: "*" }, true],
    [guarded, configured(`http://me:p%40ss@${guarded.address}`), { HTTPS_PROXY }, true],
    [socks, configured(`socks5://${socks.address}`), {}, true],
    [guardedSocks, remote, { HTTPS_PROXY: `socks5://me:p%40ss@${guardedSocks.address}` }, true],
  ]) {
    const options = { kubeconfig, env: { NO_PROXY: undefined, no_proxy: undefined, ...env } };
    const tunnels = await bothWork(options, () => proxy.tunnels);
    assert.deepEqual(tunnels.map(Boolean), [isTaken, isTaken], JSON.stringify(env));
  }
});

test("a proxy that refuses is named, without its password", async (t) => {
  const { address } = await httpProxy(t, sandbox.url, "me:right");
  const socks = await socksProxy(t, sandbox.url, "me:right");
  const cases = [
    [`http://me:${SECRET}@${address}`, new RegExp(`through the proxy ${address}`)],
    [`socks5://me:${SECRET}@${socks.address}`, new RegExp(`through the proxy ${socks.address}`)],
    [`ftp://me:${SECRET}@${address}`, /`proxy-url` is no http, https or socks5 URL/],
    [`http://me:${SECRET}/x@${address}`, /`proxy-url` is no http/],
  ];
  const options = (url) => ({ kubeconfig: kubeconfigWith(sandbox, { cluster: { "proxy-url": url } }) });
  await Promise.all(cases.map(([url, pattern]) => bothFail(options(url), pattern)));
});

test("KUBECONFIG may list missing files, and the first that defines a name wins", async () => {
  const [missing, stranger] = [join(sandbox.folder, "missing"), kubeconfigWith(sandbox, { user: { token: "x" } })];
  await bothWork({ kubeconfig: [missing, "", sandbox.kubeconfig, stranger].join(delimiter) });
  await bothFail({ kubeconfig: [stranger, sandbox.kubeconfig].join(delimiter) }, /does not accept/);
  assert.match((await sandbox.podplan(plan, { kubeconfig: missing })).stderr, /no file in KUBECONFIG/);
  await bothWork({ kubeconfig: kubeconfigWith(sandbox, { user: { tokenFile: file(`${adminToken}\n`) } }) });
});

test("a broken kubeconfig is located but never quoted", async () => {
  for (const users of [`- name: me\n  user:\n     as: x\n    token: ${SECRET}`, `- name: me\n  user: ${SECRET}`]) {
    const kubeconfig = file(`apiVersion: v1\nkind: Config\nusers:\n${users}\n`);
    await bothFail({ kubeconfig }, /cannot read the kubeconfig .* at line \d+/);
    const { stderr } = await sandbox.podplan(["controller", "--listen=127.0.0.1:0"], { kubeconfig });
    assert.match(stderr, /cannot read the kubeconfig/);
    assert.doesNotMatch(stderr, new RegExp(SECRET));
  }
  for (const [user, pattern] of [
    [{ token: `${SECRET}\nmore` }, /control character/],
    [{ "client-certificate-data": "", "client-key": SECRET }, /client-key/],
  ]) {
    await bothFail({ kubeconfig: kubeconfigWith(sandbox, { user }) }, pattern);
  }
});

function plugin(script, more = {}) {
  const log = file("");
  const command = file(`#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> "$LOG"\n${script}\n`, 0o700);
  const env = [{ name: "LOG", value: log }];
  const exec = { apiVersion: "client.authentication.k8s.io/v1", interactiveMode: "Never", command, env, ...more };
  const runs = () => readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return { exec, runs, kubeconfig: kubeconfigWith(sandbox, { user: { exec } }) };
}
const printing = (status) =>
  `echo '${JSON.stringify({ apiVersion: "client.authentication.k8s.io/v1", kind: "ExecCredential", status })}'`;

test("an exec plugin runs once, and is told what kubectl tells it", async () => {
  const soon = new Date(Date.now() + 55_000).toISOString();
  for (const status of [{ token: adminToken, expirationTimestamp: soon }, { token: adminToken }]) {
    const { kubeconfig, runs } = plugin(printing(status), { provideClusterInfo: true });
    assert.deepEqual(await bothWork({ kubeconfig }, () => runs().length), [1, 1]);
    const [theirs, ours] = runs().map(({ kind, spec }) => [kind, spec.interactive, spec.cluster.server]);
    assert.deepEqual(ours, theirs);
  }
});

test("a plugin's client certificate is used", async (t) => {
  const { cert, key } = identity(sandbox);
  let presented;
  const server = createServer({ cert, key, requestCert: true, rejectUnauthorized: false }, (call, reply) => {
    presented = call.socket.getPeerCertificate().subject;
    reply.writeHead(401).end();
  });
  const { exec } = plugin(
    `cat ${file(JSON.stringify({ status: { clientCertificateData: cert, clientKeyData: String(key) } }))}`,
  );
  const cluster = { server: `https://127.0.0.1:${await listen(t, server)}` };
  await sandbox.podplan(plan, { kubeconfig: kubeconfigWith(sandbox, { cluster, user: { exec } }) });
  assert.match(presented.CN, /127\.0\.0\.1/);
});

test("a plugin that is missing or fails is named, and its output is not", async () => {
  const absent = plugin("", { command: "no-such-login", installHint: "Get it from the wiki." });
  await bothFail(absent, /`no-such-login` is not installed. Get it from the wiki\./);
  await bothFail(plugin(`echo ${SECRET}; echo expired >&2; exit 3`), /expired\n[^]*failed with exit status: 3/);
  await bothFail(plugin(`echo '{"token": "${SECRET}"'`), /printed no ExecCredential/);
  const config = { "cmd-path": plugin(`echo ${SECRET}; exit 1`).exec.command };
  const kubeconfig = kubeconfigWith(sandbox, { user: { "auth-provider": { name: "gcp", config } } });
  await bothFail({ kubeconfig }, /credential command .* failed/);
});

test("an expired OIDC token is refreshed once and saved, so that kubectl goes on from it", async (t) => {
  // The API server knows no issuer, so this proxy vouches for the token that the mock issues.
  const proxy = await faultyProxy(t, sandbox, (call) => {
    const { headers } = call.request;
    if (headers.authorization === `Bearer ${FRESH_TOKEN}`) headers.authorization = `Bearer ${adminToken}`;
    return call.pass();
  });
  let refreshes = 0;
  const server = createServer(identity(sandbox), async (call, reply) => {
    const form = new URLSearchParams(await text(call));
    const answer = (code, body) =>
      reply.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (call.method === "GET") return answer(200, { token_endpoint: `${issuer}/token` });
    if (form.get("client_id") !== "cli" || form.get("refresh_token") !== `${SECRET}+${refreshes}`) {
      return answer(400, { error: "invalid_grant", error_description: form.get("refresh_token") });
    }
    refreshes += 1;
    answer(200, { access_token: "a", id_token: FRESH_TOKEN, refresh_token: `${SECRET}+${refreshes}` });
  });
  const issuer = `https://127.0.0.1:${await listen(t, server)}/realm`;
  const expired = (count) => {
    const config = {
      "idp-issuer-url": issuer,
      "idp-certificate-authority-data": btoa(sandbox.controlPlane.ca),
      "client-id": "cli",
      "id-token": jwt(1),
      "refresh-token": `${SECRET}+${count}`,
    };
    const user = { "auth-provider": { name: "oidc", config } };
    return { kubeconfig: kubeconfigWith(sandbox, { user, base: proxy.kubeconfig }) };
  };
  assert.deepEqual(await bothWork(expired(0), () => refreshes), [1, 0]);
  const ours = expired(1);
  const expected = parse(readFileSync(ours.kubeconfig, "utf8"));
  const tokens = { "id-token": FRESH_TOKEN, "refresh-token": `${SECRET}+2` };
  Object.assign(expected.users[0].user["auth-provider"].config, tokens);
  assert.equal((await sandbox.podplan(plan, ours)).status, 0);
  assert.deepEqual(parse(readFileSync(ours.kubeconfig, "utf8")), expected);
  assert.deepEqual(await bothWork(ours, () => refreshes), [0, 0]);
  await bothFail(expired(0), /cannot be refreshed; log in again: the issuer answers 400/);
});

test("--as and --as-group act as another user, in suggest too", async () => {
  await userWith(sandbox, "readers", [{ apiGroups: ["*"], resources: ["*"], verbs: ["get", "list"] }]);
  const subjects = [{ apiGroup: "rbac.authorization.k8s.io", kind: "Group", name: "dba" }];
  await sandbox.client.patch("ClusterRoleBinding", "", "readers", { subjects });
  const member = ["--as", "ada", "--as-group", "staff", "--as-group", "dba"];
  await waitFor("the binding", async () => (await kubectl({}, member)).status === 0);
  assert.equal((await kubectl({}, ["--as", "ada"])).status, 1);
  for (const command of [plan, ["suggest", "--live", "-n", "prod", "--replicas", "2", "--as", "patch"]]) {
    assert.equal((await sandbox.podplan([...command, ...member])).status, 0);
    assert.match((await sandbox.podplan([...command, "--as", "ada"])).stderr, /User "ada" cannot/);
  }
  assert.match((await sandbox.podplan([...plan, "--as-group", "dba"])).stderr, /needs a user/);
});

const listsPods = (call) => call.path.endsWith("/pods");

test("a call that hangs is named while it is awaited, and ends at its deadline", async (t) => {
  const silent = await faultyProxy(t, sandbox, (call) => listsPods(call) || call.pass());
  const stalled = await faultyProxy(t, sandbox, (call) =>
    listsPods(call) ? call.response.writeHead(200).write('{"items":[') : call.pass(),
  );
  const waiting = sandbox.startPodplan([...plan, "--request-timeout=0"], silent);
  const loggingIn = sandbox.startPodplan(plan, plugin('while kill -0 "$PPID"; do sleep 1; done 2>&-'));
  for (const proxy of [silent, stalled]) {
    assert.equal((await kubectl(proxy, ["--request-timeout=1s"])).status, 1);
    const { status, stderr } = await sandbox.podplan([...plan, "--request-timeout=3"], proxy);
    assert.equal(status, 2);
    assert.match(stderr, /timed out after 3s; --request-timeout/);
  }
  await waiting.waitForOutput(/still waiting for the API server to answer GET \S+\/prod\/pods/);
  await loggingIn.waitForOutput(/still waiting for the credential plugin/);
  await Promise.all([waiting.stop(), loggingIn.stop()]);
});

test("a read survives a few failures and an expired continue token", async (t) => {
  const { stdout } = await sandbox.podplan(plan);
  const faults = [(call) => call.answer(500), (call) => call.drop(), (call) => call.answer(429)];
  const flaky = await faultyProxy(t, sandbox, (call) =>
    listsPods(call) && faults.length > 0 ? faults.pop()(call) : call.pass(),
  );
  const expiring = await faultyProxy(t, sandbox, (call) => {
    if (call.query.has("continue")) return call.answer(410);
    if (listsPods(call)) call.request.url = call.request.url.replace(/limit=\d+/, "limit=1");
    return call.pass();
  });
  for (const proxy of [flaky, expiring]) assert.equal((await sandbox.podplan(plan, proxy)).stdout, stdout);
  assert.deepEqual(faults, []);
  assert.ok(expiring.calls.some((call) => call.query.has("continue")));
});

test("a read that keeps failing ends every format with a report, never with a plan", async (t) => {
  const message = "overloaded\n::error::forged";
  const proxy = await faultyProxy(t, sandbox, (call) =>
    listsPods(call) ? call.answer(503, { kind: "Status", code: 503, message }) : call.pass(),
  );
  const run = async (...args) => {
    const outcome = await sandbox.podplan(args, proxy);
    assert.equal(outcome.status, 2, outcome.stderr);
    assert.doesNotMatch(outcome.stdout + outcome.stderr, /^::error::forged/m);
    return outcome;
  };
  const others = [["validate"], ["status"], ["convert"], ["simulate"], ["suggest", "--replicas", "2"]];
  const [[plain, sarif, github, markdown], reports] = await Promise.all([
    Promise.all(["text", "sarif", "github", "markdown"].map((format) => run(...plan, "-o", format))),
    Promise.all([["plan"], ...others].map((command) => run(...command, ...plan.slice(1), "-o", "json"))),
  ]);
  assert.match(plain.stderr, /trying GET \S+pods again: 503[^]*cannot list pods: overloaded/);
  const [result] = JSON.parse(sarif.stdout).runs[0].results;
  assert.deepEqual([result.ruleId, result.locations.length], ["unreadable-cluster", 1]);
  assert.match(github.stdout, /^::error .*unreadable-cluster.*cannot list pods/);
  assert.match(markdown.stdout, /unreadable-cluster/);
  for (const { ok, diagnostics, plans = [] } of reports.map(({ stdout }) => JSON.parse(stdout))) {
    assert.deepEqual([ok, diagnostics.map(({ code }) => code), plans], [false, ["unreadable-cluster"], []]);
  }
});

for (const [name, spoil] of [
  ["gone", (call) => call.answer(410)],
  ["closed", (call) => call.response.writeHead(200).end()],
]) {
  test(`a watch that is ${name} at once lists again, after longer and longer pauses`, async (t) => {
    const spec = { clusterName: "shop", type: "Stop" };
    await sandbox.client.create(object("OpsRequest", { name, namespace: "prod" }, { spec }));
    const times = [];
    const proxy = await faultyProxy(t, sandbox, (call) => {
      if (!call.isWatch) return call.pass();
      times.push(performance.now());
      return spoil(call);
    });
    const watcher = sandbox.startPodplan(["status", name, "--live", "--watch", "-n", "prod"], proxy);
    await watcher.waitUntil("five watches", () => times.length >= 5);
    assert.ok(times[4] - times[3] >= 800, `${times}`);
    await shop.client.patchStatus("OpsRequest", "prod", name, { phase: "Succeed" });
    assert.equal((await watcher.exited).status, 0, watcher.output);
  });
}
