import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type AnyObject, type Kind, type KubeObject, typeOf } from "./kinds.ts";

export type Query = Record<string, string>;

export interface Reply {
  status: number;
  /** Parsed when it is JSON, else the text. */
  body: unknown;
  /** `Warning` headers, as admission webhooks and field validation send them. */
  warnings: string[];
}

export interface RequestOptions {
  body?: unknown;
  query?: Query;
  contentType?: string;
}

export type Change = "ADDED" | "MODIFIED" | "DELETED";

export interface Watch {
  stop(): void;
}

interface List<T> {
  metadata: { resourceVersion: string };
  items: T[];
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** A refusal by the API server. */
export class ApiError extends Error {
  readonly status: number;
  readonly body: unknown;

  constructor(action: string, { status, body }: Reply) {
    const message = (body as { message?: string }).message ?? String(body);
    super(`${action}: ${String(status)} ${message}`);
    this.status = status;
    this.body = body;
  }
}

/** For `.catch`: turns refusals with these HTTP statuses into `undefined`. */
export function ignoring(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ApiError && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

/** A small Kubernetes client. The namespace is ignored for cluster-wide kinds; `""` means all. */
export class Client {
  readonly #agent: Agent;
  readonly #resources = new Map<string, Resource>();
  readonly #watches = new Set<AbortController>();

  constructor(
    readonly url: string,
    ca: string,
    readonly token: string,
  ) {
    // Idle connections are dropped here before the server drops them, which would fail a call that races it.
    this.#agent = new Agent({ ca, keepAlive: true, timeout: 30_000 });
  }

  /** Sends any request and returns the reply, refusals included. */
  async request(method: string, path: string, options: RequestOptions = {}): Promise<Reply> {
    const response = await this.#send(method, path, options);
    const content = await text(response);
    const isJson = response.headers["content-type"]?.startsWith("application/json");
    return {
      status: response.statusCode ?? 0,
      body: isJson ? (JSON.parse(content) as unknown) : content,
      warnings: response.headersDistinct["warning"] ?? [],
    };
  }

  /** The URL path of a collection, or of one object in it. */
  async path(kind: Kind, namespace = "", name = ""): Promise<string> {
    const type = typeOf(kind);
    const root = type.apiVersion === "v1" ? "/api/v1" : `/apis/${type.apiVersion}`;
    let resource = this.#resources.get(`${root}/${type.kind}`);
    if (!resource) {
      const { resources } = await this.#call<{ resources: Resource[] }>("GET", root);
      resource = resources.find((each) => each.kind === type.kind && !each.name.includes("/"));
      if (!resource) throw new Error(`the API server has no ${type.kind} in ${type.apiVersion}`);
      this.#resources.set(`${root}/${type.kind}`, resource);
    }
    const scope = resource.namespaced && namespace ? `/namespaces/${namespace}` : "";
    return `${root}${scope}/${resource.name}${name ? `/${encodeURIComponent(name)}` : ""}`;
  }

  async get<T extends AnyObject = KubeObject>(kind: Kind, namespace: string, name: string): Promise<T> {
    return this.#call("GET", await this.path(kind, namespace, name));
  }

  /** Like `get`, but an absent object is `undefined`. */
  find<T extends AnyObject = KubeObject>(
    kind: Kind,
    namespace: string,
    name: string,
  ): Promise<T | undefined> {
    return this.get<T>(kind, namespace, name).catch(ignoring(404));
  }

  async list<T extends AnyObject = KubeObject>(kind: Kind, namespace = "", query: Query = {}): Promise<T[]> {
    return (await this.#list<T>(kind, namespace, query)).items;
  }

  /** `query` takes, for example, `{ dryRun: "All", fieldValidation: "Strict" }`. */
  async create<T extends AnyObject>(object: T, query: Query = {}): Promise<T> {
    return this.#call("POST", await this.path(object, object.metadata.namespace), { body: object, query });
  }

  /** Creates an object and then sets the status that it carries, which a create alone drops. */
  async createWithStatus<T extends AnyObject>(object: T): Promise<T> {
    const created = await this.create(object);
    const { namespace = "", name } = created.metadata;
    return object.status ? this.patchStatus(object, namespace, name, object.status) : created;
  }

  async replace<T extends AnyObject>(object: T, query: Query = {}): Promise<T> {
    const path = await this.path(object, object.metadata.namespace, object.metadata.name);
    return this.#call("PUT", path, { body: object, query });
  }

  async replaceStatus<T extends AnyObject>(object: T): Promise<T> {
    const path = await this.path(object, object.metadata.namespace, object.metadata.name);
    return this.#call("PUT", `${path}/status`, { body: object });
  }

  /** A merge patch, or a JSON patch when `body` is a list. */
  async patch<T extends AnyObject = KubeObject>(
    kind: Kind,
    namespace: string,
    name: string,
    body: object,
    query: Query = {},
  ): Promise<T> {
    const contentType = `application/${Array.isArray(body) ? "json" : "merge"}-patch+json`;
    return this.#call("PATCH", await this.path(kind, namespace, name), { body, query, contentType });
  }

  async patchStatus<T extends AnyObject = KubeObject>(
    kind: Kind,
    namespace: string,
    name: string,
    status: unknown,
  ): Promise<T> {
    const path = `${await this.path(kind, namespace, name)}/status`;
    return this.#call("PATCH", path, { body: { status }, contentType: "application/merge-patch+json" });
  }

  /** Deleting what is already gone is not an error. */
  async delete(kind: Kind, namespace: string, name: string, query: Query = {}): Promise<void> {
    await this.#call("DELETE", await this.path(kind, namespace, name), { query }).catch(ignoring(404));
  }

  /**
   * Reports every object of a kind as added, then every change. Resolves after the first list.
   * It outlives an API server restart, and then reports only what changed meanwhile.
   */
  async watch<T extends AnyObject = KubeObject>(
    kind: Kind,
    namespace: string,
    onChange: (change: Change, object: T) => void,
  ): Promise<Watch> {
    const stopper = new AbortController();
    const { signal } = stopper;
    this.#watches.add(stopper);
    const known = new Map<string | undefined, T>();
    const report = (change: Change, object: T) => {
      if (change === "DELETED") known.delete(object.metadata.uid);
      else known.set(object.metadata.uid, object);
      if (!signal.aborted) onChange(change, object);
    };
    const catchUp = async () => {
      const { items, metadata } = await this.#list<T>(kind, namespace, {});
      const present = new Set(items.map((item) => item.metadata.uid));
      for (const [uid, object] of known) if (!present.has(uid)) report("DELETED", object);
      for (const item of items) {
        const before = known.get(item.metadata.uid)?.metadata.resourceVersion;
        if (before !== item.metadata.resourceVersion) report(before ? "MODIFIED" : "ADDED", item);
      }
      return metadata.resourceVersion;
    };
    const follow = async (resourceVersion: string) => {
      const query = { watch: "true", resourceVersion };
      const input = await this.#send("GET", await this.path(kind, namespace), { query }, signal);
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line) as { type?: string; object: T };
        if (type === "ADDED" || type === "MODIFIED" || type === "DELETED") report(type, object);
      }
    };
    const keepFollowing = async (version: Promise<string>) => {
      await version.then(follow).catch(() => undefined);
      await sleep(250);
      if (!signal.aborted) void keepFollowing(catchUp());
    };
    void keepFollowing(Promise.resolve(await catchUp()));
    return {
      stop: () => {
        stopper.abort();
      },
    };
  }

  /** Stops every watch and closes the connections. */
  close(): void {
    for (const watch of this.#watches) watch.abort();
    this.#agent.destroy();
  }

  async #list<T extends AnyObject>(kind: Kind, namespace: string, query: Query): Promise<List<T>> {
    const list = await this.#call<List<T>>("GET", await this.path(kind, namespace), { query });
    // Lists of built-in kinds leave the type off their items.
    return { ...list, items: list.items.map((item) => ({ ...typeOf(kind), ...item })) };
  }

  async #call<T>(method: string, path: string, options?: RequestOptions): Promise<T> {
    const reply = await this.request(method, path, options);
    if (reply.status < 200 || reply.status > 299) throw new ApiError(`${method} ${path}`, reply);
    return reply.body as T;
  }

  #send(
    method: string,
    path: string,
    options: RequestOptions,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    const { body, query = {}, contentType = "application/json" } = options;
    const url = new URL(path, this.url);
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    const payload = typeof body === "string" ? body : (JSON.stringify(body) ?? "");
    const headers = {
      authorization: `Bearer ${this.token}`,
      "content-type": contentType,
      "content-length": Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      request(url, { method, headers, agent: this.#agent, ...(signal && { signal }) }, resolve)
        .on("error", reject)
        .end(payload);
    });
  }
}
