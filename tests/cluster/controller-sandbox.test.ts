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

test("the guide's suggestion is applied through a proxy", async (t) => {
  const sandbox = new Process(process.execPath, ["--import", "tsx", "sandbox/main.ts"], { cwd: ROOT });
  t.after(() => sandbox.stop());
  await sandbox.waitForOutput(/Ctrl-C stops/);
  const proxy = await httpProxy(t, /API server +(\S+)/.exec(sandbox.stdout)[1], "me:secret");
  const script = [
    /export KUBECONFIG=\S+/.exec(sandbox.stdout)[0],
    'podplan() { "$0" "$@"; }',
    `kubectl config set-cluster sandbox --proxy-url=http://me:secret@${proxy.address}`,
    /podplan suggest .*\| podplan apply .*/.exec(readFileSync(join(ROOT, "docs/guides/scale-safely.md"), "utf8"))[0],
  ];
  const args = ["-eo", "pipefail", "-c", script.join("\n"), PODPLAN_BIN];
  const { status, stdout, stderr } = await new Process("bash", args).exited;
  assert.equal(status, 0, stderr);
  assert.match(stdout, /- shop-mysql-2 {2}Succeed\nshop-scale-in: Succeed \(1\/1\)/);
  assert.ok(proxy.tunnels >= 2);
});

test("the harness's own example runs to its end", async () => {
  const comment = readFileSync(join(ROOT, "sandbox/index.ts"), "utf8").replace(/^ \* ?/gm, "");
  const [, example] = /```ts\n(.+?)```/s.exec(comment);
  const args = ["--import", "tsx", "--input-type=module", "-e", example.replaceAll("../../", "./")];
  const { status, stderr } = await new Process(process.execPath, args, { cwd: ROOT }).exited;
  assert.equal(status, 0, stderr);
});
