import { init, type Input, type Report, validate } from "podplan";
import type * as declared from "podplan/element";
import { render } from "preact";
import { reportOf } from "../result/report.ts";
import { isSameWorkspace, type Workspace } from "../workspace/workspace.ts";
import { Embedded } from "./embedded.tsx";
import { splitManifests, textOf } from "./manifests.ts";
import styles from "./element.css?inline";

const TAG = "podplan-plan";
const PROPERTIES = ["manifests", "change", "report", "release", "readOnly", "timeline"] as const;

// A server that renders the host's page imports this too, and has no elements.
const Base = globalThis.HTMLElement ?? Object;

let sheet: CSSStyleSheet | undefined;

/** `pkg/element.d.ts` describes it for its users. */
export class PodplanPlan extends Base implements declared.PodplanPlan {
  static readonly observedAttributes = ["manifests", "change", "release", "readonly", "timeline"];

  readonly #root = this.attachShadow({ mode: "open" });
  #manifests: Input | undefined;
  #report: Report | undefined;
  /** The manifests as text, until the planner is there to take them apart. */
  #unread: string | undefined;
  #parts = { state: "", change: "", clusters: "" };
  /** What the host has set, and what the user has made of it since. Each stands in for the one before. */
  #givenChange: string | undefined;
  #scaledChange: string | undefined;
  #workspace: Workspace = { state: "", change: "" };

  connectedCallback(): void {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(styles);
    this.#root.adoptedStyleSheets = [sheet];
    // A property that was set before this class was defined hides its setter.
    for (const name of PROPERTIES.filter((each) => Object.hasOwn(this, each))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#update();
  }

  disconnectedCallback(): void {
    render(null, this.#root);
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === "manifests" || name === "change") this[name] = value ?? undefined;
    else this.#update();
  }

  get manifests(): Input | undefined {
    return this.#manifests;
  }
  set manifests(input: Input | undefined) {
    this.#unread = textOf(input);
    this.#manifests = input;
    this.#update();
  }

  get change(): string {
    return this.#scaledChange ?? this.#givenChange ?? this.#parts.change;
  }
  set change(input: Input | undefined) {
    this.#givenChange = input == null ? undefined : textOf(input);
    this.#scaledChange = undefined;
    this.#update();
  }

  get report(): Report | undefined {
    return this.#report;
  }
  set report(report: Report | undefined) {
    this.#report = report ?? undefined;
    this.#update();
  }

  get release(): string | undefined {
    return this.getAttribute("release") || undefined;
  }
  set release(release: string | undefined) {
    if (release) this.setAttribute("release", release);
    else this.removeAttribute("release");
  }

  get readOnly(): boolean {
    return this.hasAttribute("readonly");
  }
  set readOnly(isReadOnly: boolean) {
    this.toggleAttribute("readonly", Boolean(isReadOnly));
  }

  get timeline(): boolean {
    return this.hasAttribute("timeline");
  }
  set timeline(hasTimeline: boolean) {
    this.toggleAttribute("timeline", Boolean(hasTimeline));
  }

  #update(): void {
    if (!this.isConnected) return;
    init()
      .then(() => this.isConnected && this.#draw())
      .catch((error) => {
        // Such as a planner that cannot be loaded, or a `report` that is none.
        render(null, this.#root);
        render(<p class="callout tone-error" role="alert">podplan cannot show this plan: {String(error)}</p>, this.#root);
      });
  }

  #draw(): void {
    if (this.#unread !== undefined) {
      const parts = splitManifests(this.#unread);
      // A host that refreshes the same Cluster does not undo what the user is doing with it.
      if (parts.change !== this.#parts.change || parts.clusters !== this.#parts.clusters) this.#scaledChange = undefined;
      [this.#parts, this.#unread] = [parts, undefined];
    }
    const workspace = { state: this.#parts.state, change: this.change, release: this.release };
    if (!isSameWorkspace(workspace, this.#workspace)) this.#workspace = workspace;
    render(
      <Embedded
        key={this.#parts.clusters}
        workspace={this.#workspace}
        report={this.#report}
        isReadOnly={this.readOnly}
        hasTimeline={this.timeline}
        onScale={(change) => this.#scaleTo(change)}
      />,
      this.#root,
    );
  }

  #scaleTo(text: string): void {
    this.#scaledChange = text;
    this.#update();
    const checked = text ? validate(text, { defaults: true, release: this.release }).objects : [];
    const detail: declared.RequestDetail = {
      text,
      objects: checked.flatMap(({ withDefaults }) => (withDefaults ? [withDefaults] : [])),
      report: reportOf({ ...this.#workspace, change: text }),
    };
    this.dispatchEvent(new CustomEvent("podplan-request", { detail, bubbles: true, composed: true }));
  }
}

if (globalThis.customElements && !customElements.get(TAG)) customElements.define(TAG, PodplanPlan);
