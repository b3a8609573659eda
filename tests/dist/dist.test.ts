// The files of `make dist`, used outside the checkout, with no compiler on PATH.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { preview } from "vite";
import { parse, parseAllDocuments } from "yaml";
import { ARCH, DIST, VERSION } from "../../packaging/release.ts";
import { Process, Sandbox, freePort, kubeBlocksCrds, waitFor } from "../../sandbox/index.ts";
import { launchChromium } from "../../scripts/chromium.ts";
import { manifests } from "../cluster/live-support.ts";
import { cluster, request, shrink } from "../cluster/objects.ts";
import { Webhook, makeCertificate } from "../cluster/webhook-support.ts";
import { ROOT, folderWith, pods, run } from "../package/support.ts";

const cwd = folderWith({ "package.json": '{"private": true}' });
cpSync(DIST, cwd, { recursive: true });
cpSync(join(ROOT, "examples/manifests/lose-primary"), join(cwd, "example"), { recursive: true });

const read = (...path) => readFileSync(join(cwd, ...path), "utf8");
const unpack = (name) => run("tar", ["-xzf", `${name}.tar.gz`], { cwd }).then(() => name);
const ARCHIVE = `podplan-${VERSION}-${process.platform}-${ARCH}`;
const IMAGE = `podplan-${VERSION}-image-${ARCH}.oci.tar`;
const isLinux = process.platform === "linux";

/** Options for a process whose PATH holds these programs and no other. */
async function withOnly(...programs) {
  const PATH = folderWith({});
  for (const name of programs) symlinkSync((await run("bash", ["-c", `type -P ${name}`])).trim(), join(PATH, name));
  return { cwd, env: { PATH } };
}

test("SHA256SUMS lists every other file, with its sum", async () => {
  const checked = (await run("shasum", ["-a", "256", "-c", "SHA256SUMS"], { cwd })).trim().split("\n");
  const others = [`${ARCHIVE}.tar.gz`, `podplan-${VERSION}.tgz`, `podplan-${VERSION}-page.tar.gz`, `podplan-${VERSION}-chart.tgz`, "podplan.yaml"];
  assert.deepEqual(checked, [...others, ...(isLinux ? [IMAGE] : [])].sort().map((name) => `${name}: OK`));
  assert.equal(readdirSync(DIST).length, checked.length + 1);
});

test("the archive's command plans an example, and comes with completions and licences", async () => {
  await unpack(ARCHIVE);
  const report = await run(join(cwd, ARCHIVE, "podplan"), ["plan", "-f", "example", "-o", "json"], await withOnly());
  assert.deepEqual(pods(JSON.parse(report), "delete"), ["billing-pg-2"]);
  const scripts = readdirSync(join(cwd, ARCHIVE, "completions"));
  assert.equal(scripts.filter((name) => read(ARCHIVE, "completions", name).includes("keep-leader")).length, 5);
  assert.match(read(ARCHIVE, "LICENSE"), /Apache License/);
  assert.match(read(ARCHIVE, "THIRD-PARTY-LICENSES.txt"), /^kube [\d.]+: Apache-2.0[^]*^tokio [^]*Permission is hereby granted/m);
});

test("the krew manifest names the archive, its sum, and files that it holds", async () => {
  await unpack(ARCHIVE);
  const { metadata, spec } = parse(read("podplan.yaml"));
  const [{ uri, sha256, files, bin, selector }, ...others] = spec.platforms;
  assert.deepEqual([metadata.name, spec.version, selector.matchLabels, others], ["podplan", `v${VERSION}`, { os: process.platform, arch: ARCH }, []]);
  assert.ok(read("SHA256SUMS").includes(`${sha256}  ${uri}\n`));
  assert.deepEqual(files.filter(({ from }) => !existsSync(join(cwd, from))), []);
  assert.ok(files.some(({ from }) => from === `${ARCHIVE}/${bin}`));
});

test("the npm tarball installs, and plans an example", async () => {
  const options = await withOnly("node", "npm", "sh");
  await run("npm", ["install", "--offline", `./podplan-${VERSION}.tgz`], options);
  const script = `const texts = fs.readdirSync("example").map((name) => fs.readFileSync("example/" + name, "utf8"));
    JSON.stringify(require("podplan").plan(texts))`;
  assert.deepEqual(pods(JSON.parse(await run("node", ["-p", script], options)), "delete"), ["billing-pg-2"]);
  assert.match(read("node_modules/podplan/pkg/THIRD-PARTY-LICENSES.txt"), /^serde_json /m);
});

test("the page plans an example from any static server", async (t) => {
  const outDir = await unpack(`podplan-${VERSION}-page`);
  const server = await preview({ configFile: false, root: cwd, build: { outDir }, logLevel: "silent", preview: { host: "127.0.0.1", port: 0 } });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  await page.locator("input[type=file]").first().setInputFiles(readdirSync(join(cwd, "example")).map((name) => join(cwd, "example", name)));
  assert.match(await page.locator(".tile.fate-deleted", { hasText: "primary" }).textContent(), /^billing-pg-2/);
  assert.match(read(outDir, "JAVASCRIPT-LICENSES.md"), /@codemirror\/view[^]*preact/);
});

describe("the image", { skip: !isLinux && "only Linux builds it" }, () => {
  /** Pushes the OCI layout to a registry on loopback, and pulls its configuration and files from there. */
  async function pulled(t) {
    const address = `127.0.0.1:${await freePort()}`;
    const registry = new Process("crane", ["registry", "serve", "--address", address]);
    t.after(() => registry.stop("SIGKILL"));
    await waitFor("the registry", () => fetch(`http://${address}/v2/`).then(({ ok }) => ok, () => false));
    const [layout, root, name] = [folderWith({}), folderWith({}), `${address}/podplan:${VERSION}`];
    const crane = (...args) => run("crane", args, { cwd, env: { DOCKER_CONFIG: layout } });
    await run("tar", ["-xf", IMAGE, "-C", layout], { cwd });
    await crane("push", layout, name);
    await crane("validate", "--remote", name);
    await crane("push", IMAGE, `${name}-from-the-file`);
    await crane("export", name, "files.tar");
    await run("tar", ["-xf", "files.tar", "-C", root], { cwd });
    return { root, ...JSON.parse(await crane("config", name)).config };
  }

  test("has the name and the user that the packaged chart runs", async (t) => {
    const rendered = parseAllDocuments(await run("helm", ["template", "podplan", `podplan-${VERSION}-chart.tgz`], { cwd }));
    const { securityContext, containers } = rendered.map((each) => each.toJS()).find(({ kind }) => kind === "Deployment").spec.template.spec;
    const [{ RepoTags }] = JSON.parse(await run("tar", ["-xOf", IMAGE, "manifest.json"], { cwd }));
    assert.deepEqual(RepoTags, [containers[0].image]);
    assert.equal((await pulled(t)).User, `${securityContext.runAsUser}:${securityContext.runAsGroup}`);
  });

  test("runs the webhook from its own file system, as its user, which is not root", async (t) => {
    const { root, User, Entrypoint } = await pulled(t);
    const sandbox = await Sandbox.start({ crds: kubeBlocksCrds() });
    t.after(() => sandbox.stop());

    // What a pod would have mounted. The server goes by a name, as the command must also be able to look one up.
    const { certFile, keyFile, pem } = makeCertificate(sandbox.folder);
    const config = parse(readFileSync(sandbox.kubeconfig, "utf8"));
    const { cluster: endpoint } = config.clusters[0];
    Object.assign(endpoint, { server: endpoint.server.replace("127.0.0.1", "localhost"), "tls-server-name": "127.0.0.1" });
    const mounted = { "tls.crt": readFileSync(certFile), "tls.key": readFileSync(keyFile), kubeconfig: JSON.stringify(config), hosts: "127.0.0.1 localhost\n" };
    cpSync(folderWith(mounted), join(root, "etc"), { recursive: true });
    for (const folder of [root, join(root, "etc")]) chmodSync(folder, 0o755);

    const [user, group] = User.split(":");
    const confine = process.getuid() === 0 ? ["chroot", `--userspec=${User}`, root] : ["unshare", `--map-user=${user}`, `--map-group=${group}`, `--root=${root}`];
    const webhook = await Webhook.start(sandbox, ["--deny=deletes-volumes"], {
      program: [...confine, ...Entrypoint],
      kubeconfig: "/etc/kubeconfig",
      certificate: { certFile: "/etc/tls.crt", keyFile: "/etc/tls.key", pem },
    });
    assert.doesNotMatch(readFileSync(`/proc/${webhook.process.pid}/status`, "utf8"), /^Uid:.*\t0\b/m);

    await sandbox.createNamespace("prod");
    await sandbox.client.createWithStatus({ ...cluster("prod", { componentDef: undefined }), status: { phase: "Running" } });
    await webhook.register(sandbox);
    const { status, stderr } = await sandbox.tryKubectl(["create", "-n", "prod", "-f", "-"], { input: manifests(request("shrink", shrink(1))) });
    assert.equal(status, 1);
    assert.match(stderr, /denied the request[^]*deletes-volumes/);
  });
});
