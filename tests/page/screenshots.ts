/** Takes the README's picture, or with `--all` one of every example in both themes and at both widths. */

import { parseArgs } from "node:util";
import { EXAMPLES, LAPTOP, PHONE, startSite } from "./site.ts";

const { values, positionals } = parseArgs({ options: { all: { type: "boolean" } }, allowPositionals: true });
const [destination] = positionals;
const site = await startSite();

if (values.all) {
  for (const colorScheme of ["light", "dark"] as const) {
    for (const viewport of [LAPTOP, PHONE]) {
      const workbench = await site.newWorkbench({ colorScheme, viewport });
      await workbench.open();
      for (const [folder, title] of Object.entries(EXAMPLES)) {
        await workbench.chooseExample(title);
        await workbench.page.mouse.move(0, 0);
        await workbench.page.screenshot({
          path: `${destination}/${folder}-${colorScheme}-${viewport.width}.png`,
          fullPage: true,
        });
      }
    }
  }
} else {
  const workbench = await site.newWorkbench({
    viewport: { width: 1366, height: 890 },
    deviceScaleFactor: 1.5,
  });
  await workbench.open();
  await workbench.chooseExample(EXAMPLES["lose-primary"]);
  const primary = workbench.tile("billing-pg-2");
  while (!(await primary.textContent())?.includes("Processing")) await workbench.button("Next step").click();
  await primary.click();
  await workbench.page.screenshot({ path: destination });
}

await site.stop();
