// `make sandbox`, used as its banner says.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PODPLAN_BIN, Process, ROOT, waitFor } from "../../sandbox/index.ts";
import { httpProxy } from "./live-proxies.ts";

test("the printed commands scale the example, and Ctrl-C leaves nothing", async (t) => {
  const sandbox = new Process(process.execPath, ["--import", "tsx", "sandbox/main.ts"], { cwd: ROOT });
  t.after(() => sandbox.stop());
  await sandbox.waitForOutput(/Ctrl-C stops/);
  assert.match(sandbox.stdout, /STAND-IN/);

  const [, commands] = /try:\n\n(.+?)\n\n/s.exec(sandbox.stdout);
  assert.match(commands, /^ *export KUBECONFIG=/);
  const { status, stdout, stderr } = await new Process("sh", ["-ec", commands]).exited;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /add-two +HorizontalScaling +shop +Succeed +2\/2/);
  assert.match(stdout, /pod\/shop-mysql-4 +1\/1 +Running/);

  const folder = dirname(/KUBECONFIG=(\S+)/.exec(commands)[1]);
  const processes = async () => {
    const { stdout: all } = await new Process("ps", ["-A", "-ww", "-o", "args"]).exited;
    return all.split("\n").filter((line) => line.includes(folder));
  };
  assert.equal((await processes()).length, 3, "etcd, kube-apiserver and the controller");
  assert.equal((await sandbox.stop("SIGINT")).status, 0);
  await waitFor("its processes to end", async () => (await processes()).length === 0);
  assert.equal(existsSync(folder), false);
});

test("the manual's commands scale the example out and back", async (t) => {
  const sandbox = new Process(process.execPath, ["--import", "tsx", "sandbox/main.ts"], { cwd: ROOT });
  t.after(() => sandbox.stop());
  await sandbox.waitForOutput(/Ctrl-C stops/);
  const [, commands] = /```sh\n(podplan .+?)```/s.exec(readFileSync(join(ROOT, "docs/sandbox.md"), "utf8"));
  const script = [
    /export KUBECONFIG=\S+/.exec(sandbox.stdout)[0],
    'podplan() { "$0" "$@"; }',
    // Without a terminal there is nobody to ask.
    commands.replace("podplan apply -f", "podplan apply --yes -f"),
    "kubectl get opsrequests --no-headers",
  ];
  const args = ["-eo", "pipefail", "-c", script.join("\n"), PODPLAN_BIN];
  const { status, stdout, stderr } = await new Process("bash", args, { cwd: ROOT }).exited;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /add-two +HorizontalScaling +shop +Succeed +2\/2/);
  assert.match(stdout, /shop-scale-in +HorizontalScaling +shop +Succeed +2\/2/);
});

test("the README's suggestion is applied through a proxy", async (t) => {
  const sandbox = new Process(process.execPath, ["--import", "tsx", "sandbox/main.ts"], { cwd: ROOT });
  t.after(() => sandbox.stop());
  await sandbox.waitForOutput(/Ctrl-C stops/);
  const proxy = await httpProxy(t, /API server +(\S+)/.exec(sandbox.stdout)[1], "me:secret");
  const script = [
    /export KUBECONFIG=\S+/.exec(sandbox.stdout)[0],
    'podplan() { "$0" "$@"; }',
    `kubectl config set-cluster sandbox --proxy-url=http://me:secret@${proxy.address}`,
    /^podplan suggest .*\| podplan apply .*/m.exec(readFileSync(join(ROOT, "README.md"), "utf8"))[0],
  ];
  const args = ["-eo", "pipefail", "-c", script.join("\n"), PODPLAN_BIN];
  const { status, stdout, stderr } = await new Process("bash", args).exited;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /- shop-mysql-2 {2}Succeed\nshop-scale-in: Succeed \(1\/1\)/);
  assert.ok(proxy.tunnels >= 2);
});

test("the manual's example of the harness runs to its end", async () => {
  const [, example] = /```ts\n(.+?)```/s.exec(readFileSync(join(ROOT, "docs/sandbox.md"), "utf8"));
  const args = ["--import", "tsx", "--input-type=module", "-e", example.replaceAll("../../", "./")];
  const { status, stderr } = await new Process(process.execPath, args, { cwd: ROOT }).exited;
  assert.equal(status, 0, stderr);
});
