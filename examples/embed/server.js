// A back end that plans each request again, with the package, against its own copy of the present state.
// Usage: node server.js STATE_FILE [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { json } from "node:stream/consumers";
import { plan } from "podplan";

const [stateFile, port = "8080"] = process.argv.slice(2);
const MAX_BODY = 1 << 20;
const FOLDERS = { plain: "plain", react: "react/dist", podplan: "node_modules/podplan/pkg" };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Only these fields are taken, so that a caller cannot slip in a present state of its own. */
async function judge({ apiVersion, kind, metadata, spec }) {
  if (kind !== "OpsRequest") return [400, { message: "Send one OpsRequest, as JSON." }];
  const state = await readFile(stateFile, "utf8");
  const report = plan([state, { apiVersion, kind, metadata, spec }], { deny: ["deletes-leader"] });
  const diagnostics = [...report.diagnostics, ...report.plans.flatMap((each) => each.diagnostics)];
  const refusal = diagnostics.find(({ severity }) => severity === "error");
  // A real console would now create the request in the cluster.
  return refusal ? [422, { message: `Refused: ${refusal.message}`, report }] : [200, { message: "Accepted", report }];
}

async function answer(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (request.method === "POST" && pathname === "/api/requests") {
    const isSmall = Number(request.headers["content-length"]) <= MAX_BODY;
    const body = isSmall && (await json(request).catch(() => undefined));
    const [status, verdict] = await judge(body || {});
    return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(verdict));
  }
  if (pathname === "/api/state") return response.end(await readFile(stateFile));

  const [, folder, ...path] = pathname.replace(/\/$/, "/index.html").split("/");
  const file = new URL([FOLDERS[folder], ...path].join("/"), import.meta.url);
  const content = Object.hasOwn(FOLDERS, folder) && (await readFile(file).catch(() => undefined));
  if (!content) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(file.pathname)] ?? "text/plain" }).end(content);
}

const server = createServer((request, response) =>
  answer(request, response).catch((error) => {
    console.error(error);
    response.writeHead(500).end();
  }),
);
server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/plain/`));
