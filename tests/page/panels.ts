/** What one tab of the page shows. */
export interface Panels {
  tiles: string[];
  disks: string[];
  fields: string[];
  backups: string[];
  /** By format; null where Export offers nothing. */
  exported: Record<string, string | null>;
}

export interface Reading {
  verdict: string;
  figures: Record<string, string>;
  findings: string[];
  tabs: Panels[];
}

export interface Texts {
  state: string;
  change: string;
  release: string;
  /** The Cluster whose deletion is planned, if any. */
  deleted: string | false;
}

/**
 * Runs in the page: pastes each pair of texts, opens every fold and list, and reads every tab. It sends its
 * own events, since a round trip for each would take an hour over all the recordings.
 */
export async function readPanels(inputs: Texts[]): Promise<Reading[]> {
  const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
  const texts = (selector: string) => all(selector).map(({ textContent }) => textContent.replace(/ +/g, " "));
  const drawn = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", resolve);
    port1.start();
    port2.postMessage(0);
  });
  const press = async (button: HTMLElement | undefined) => {
    button?.click();
    await drawn();
  };
  const named = (name: string) => all("button").find(({ textContent }) => textContent === name);
  const paste = (side: string, text: string) => {
    const editor = document.querySelector(`.pane-${side} .editor`)!.shadowRoot!.querySelector(".cm-content")!;
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text || "\n");
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", ctrlKey: true, bubbles: true, cancelable: true }));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  };
  const readTab = async (): Promise<Panels> => {
    for (let more; (more = all(".tile.folded, .more-shards, .rail .more button")[0]); ) await press(more);
    const exported: Panels["exported"] = {};
    for (const format of ["Request", "Cluster patch"]) {
      await press(all("dialog button").find(({ textContent }) => textContent === format));
      exported[format] = document.querySelector<HTMLTextAreaElement>("dialog textarea")?.value ?? null;
    }
    const listed = (name: string) => texts(`.rail [aria-label=${name}] li`);
    return { tiles: texts(".tile"), disks: listed("Disks"), fields: listed("Fields"), backups: listed("Backups"), exported };
  };

  if (all("dialog").length === 0) await press(named("Export"));
  // Laying out and painting would take most of the time, and change no text.
  document.body.style.display = "none";
  const readings: Reading[] = [];
  for (const { state, change, release, deleted } of inputs) {
    const chooser = document.querySelector<HTMLSelectElement>(".editors select")!;
    if (chooser.value !== release) Object.assign(chooser, { value: release }).dispatchEvent(new Event("change"));
    paste("state", state);
    paste("change", change);
    await drawn();
    if (named("If deleted")?.ariaPressed === String(!deleted)) await press(named("If deleted"));
    const tabs = [];
    for (let index = 0; index < Math.max(all(".scenes button").length, 1); index++) {
      await press(all(".scenes button")[index]);
      tabs.push(await readTab());
    }
    const values = texts(".figures dd");
    const figures = Object.fromEntries(texts(".figures dt").map((label, index) => [label, values[index]!]));
    readings.push({ verdict: texts(".verdict h2")[0]!, figures, findings: texts(".finding-code"), tabs });
  }
  return readings;
}
