// The comments of one pull request, behind as much of GitHub's and GitLab's APIs as the jobs call.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const TOKEN = "loopback-token";
const OWN = { user: { type: "Bot", login: "github-actions[bot]" }, author: { id: 1 } };
export const SOMEONE = { user: { type: "User", login: "someone" }, author: { id: 2 } };
const LIST = /^(\/repos\/team\/repo\/issues\/7\/comments|\/projects\/3\/merge_requests\/7\/notes)$/;
const EDIT = /^(?:PATCH \/repos\/team\/repo\/issues\/comments|PUT \/projects\/3\/merge_requests\/7\/notes)\/(\d+)$/;

export async function startForge(t, comments = []) {
  const forge = { comments, isReadOnly: false, own: () => comments.filter(({ author }) => author.id === 1) };
  async function answer(request) {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const isGitLab = headers["private-token"] === TOKEN;
    if (!isGitLab && headers.authorization !== `Bearer ${TOKEN}`) return [401];
    if (pathname === "/user") return isGitLab ? [200, OWN.author] : [403];
    if (method === "GET" && LIST.test(pathname)) {
      const [size, page] = ["per_page", "page"].map((key) => Number(searchParams.get(key)));
      return [200, comments.slice((page - 1) * size, page * size)];
    }
    if (forge.isReadOnly) return [403];
    const { body } = await json(request);
    if (method === "POST" && LIST.test(pathname)) return [201, comments.push({ id: comments.length + 1, body, ...OWN })];
    const edited = comments.find(({ id }) => String(id) === EDIT.exec(`${method} ${pathname}`)?.[1]);
    return edited ? [200, Object.assign(edited, { body })] : [404];
  }
  const server = createServer(async (request, response) => {
    const [status, body = {}] = await answer(request);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(forge, { url: `http://127.0.0.1:${server.address().port}` });
}
