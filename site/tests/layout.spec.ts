import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, expectAccessible, expectVerdict, repository, source, test } from "./support";

test("the panes are resized by pointer or keyboard, and keep their sizes", async ({ page }) => {
  const size = async (selector: string) =>
    (await page.locator(selector).first().boundingBox()) ?? { width: 0, height: 0 };
  const widths = page.getByRole("separator", { name: "Pane widths" });
  await page.goto("./");
  await widths.hover();
  await page.mouse.down();
  await page.mouse.move(432, 300);
  await page.mouse.up();
  expect((await size(".pane")).width).toBeCloseTo(431, 0);

  const before = (await size(".dock")).height;
  await page.getByRole("separator", { name: "Pane heights" }).press("ArrowUp");
  const after = (await size(".dock")).height;
  expect(after - before).toBeCloseTo((await size("main")).height / 20, 0);

  await page.reload();
  await expect(widths).toHaveAttribute("aria-valuenow", "30");
  expect((await size(".dock")).height).toBe(after);
  await widths.press("Enter");
  expect((await size(".pane")).width).toBeCloseTo(791, 0);
});

test("the list of shortcuts opens by button or key, and the manual has each of them", async ({ page }) => {
  const dialog = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await page.goto("./");
  await expectVerdict(page, "pass");
  await source(page).press("?");
  await expect(dialog).toHaveCount(0);
  await button(page, "Shortcuts").click();
  await expectAccessible(page);
  const manual = readFileSync(join(repository, "docs/playground.md"), "utf8");
  const actions = await dialog.locator("dd").allTextContents();
  expect(actions.length).toBeGreaterThan(5);
  expect(actions.filter((action) => !manual.includes(action))).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);
  await page.keyboard.press("?");
  await expect(dialog).toBeVisible();
});
