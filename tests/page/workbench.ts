import type { Locator, Page } from "playwright-core";

export type EditorName = "Present state" | "Change" | "Before" | "After";

/** The page as a user finds things on it: by role and name. */
export class Workbench {
  readonly page: Page;
  readonly url: string;

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
  }

  async open(address = this.url): Promise<void> {
    await this.page.goto(address);
    await this.region("Verdict").waitFor();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.region("Verdict").waitFor();
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  editor(name: EditorName): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  tile(pod: string): Locator {
    return this.region("Pod map").getByTitle(pod, { exact: true });
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog");
  }

  verdict(): Promise<string> {
    return this.region("Verdict").getByRole("heading").innerText();
  }

  notice(): Promise<string> {
    return this.page.getByRole("status", { name: "Messages" }).innerText();
  }

  /** The verdict's figures, by label. */
  async figures(): Promise<Record<string, string | undefined>> {
    const labels = await this.region("Verdict").getByRole("term").allInnerTexts();
    const values = await this.region("Verdict").locator("dd > :first-child, dd:not(:has(*))").allInnerTexts();
    return Object.fromEntries(labels.map((label, index) => [label, values[index]]));
  }

  /** What a screen reader says of each tile. */
  tiles(): Promise<string[]> {
    return this.page.locator(".tile").allTextContents();
  }

  /** The pods that are drawn with a fate. */
  async pods(fate: string): Promise<string[]> {
    const labels = (await this.tiles()).map((label) => label.split(", "));
    return labels.filter((parts) => parts[1] === fate).map(([name]) => name!);
  }

  codes(heading: "Errors" | "Hazards"): Promise<string[]> {
    return this.region(heading).locator(".finding-code").allInnerTexts();
  }

  async chooseExample(title: string): Promise<void> {
    await this.page.getByRole("button", { name: /^Examples/ }).click();
    await this.page.getByRole("group", { name: "Examples" }).getByText(title, { exact: true }).click();
  }

  /** Another tab of the same browser profile. */
  async anotherTab(address = this.url): Promise<Workbench> {
    const tab = new Workbench(await this.page.context().newPage(), this.url);
    await tab.open(address);
    return tab;
  }

  showWorkspaces(): Promise<void> {
    return this.page.getByRole("button", { name: /^Workspaces/ }).click();
  }

  /** Their names, the last edited first. */
  async workspaces(): Promise<string[]> {
    await this.showWorkspaces();
    const names = await this.dialog.getByRole("listitem").locator("strong").allInnerTexts();
    await this.closeDialog();
    return names;
  }

  async openWorkspace(name: string): Promise<void> {
    await this.showWorkspaces();
    await this.dialog.getByText(name, { exact: true }).click();
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  /** Replaces an editor's text by way of the real clipboard. */
  async paste(name: EditorName, text: string): Promise<void> {
    await this.editor(name).focus();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press(text ? "ControlOrMeta+v" : "Delete");
  }

  async load({ state, change }: { state: string; change: string }): Promise<void> {
    await this.paste("Present state", state);
    await this.paste("Change", change);
  }

  /** An editor's whole text, of which only the lines in view are in the document. */
  async text(name: EditorName): Promise<string> {
    if (await this.editor(name).locator(".cm-placeholder").count()) return "";
    await this.editor(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.clipboard();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Puts the cursor at the end of a line, counted from 1. */
  async goToEndOfLine(name: EditorName, line: number): Promise<void> {
    await this.editor(name).focus();
    await this.page.keyboard.press("ControlOrMeta+Home");
    for (let passed = 1; passed < line; passed++) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("End");
  }

  /** Selects a pod and presses one of the buttons that it offers. */
  async act(pod: string, action: string): Promise<void> {
    if ((await this.tile(pod).getAttribute("aria-pressed")) !== "true") await this.tile(pod).click();
    await this.region("Selected pod").getByRole("button", { name: action, exact: true }).click();
  }

  /** What Export offers in a format, or else why it offers nothing. */
  async exported(format: string): Promise<string> {
    await this.button("Export").click();
    await this.button(format).click();
    const text = await this.dialog
      .locator("textarea, .callout.tone-note")
      .evaluate((element: HTMLTextAreaElement) => element.value ?? element.textContent);
    await this.closeDialog();
    return text;
  }

  async shareLink(): Promise<string> {
    await this.button("Share").click();
    await this.button("Copy link").click();
    await this.dialog.getByText("Copied").waitFor();
    return this.clipboard();
  }

  async closeDialog(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }
}
