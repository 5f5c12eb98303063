import {
  button,
  checks,
  expect,
  expectAccessible,
  expectText,
  expectVerdict,
  plainLink,
  share,
  type source,
  test,
} from "./support";

const troubled = {
  source: "label: s_mov_b32 s0, 1 ; a comment\ns_bogus\ns_endpgm",
  checks: "CHECK: s_mov_b32 [[R:s.]], {{.}}\nCHECK-NEXT: s_nop\nCHECK: s_endpgm",
};

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 375],
] as const) {
  test.describe(`${colorScheme}, ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 } });

    test("axe finds nothing in any mode, panel, menu or dialog", async ({ page }) => {
      test.slow();
      await page.goto(plainLink(troubled));
      await expectVerdict(page, "error");
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        await expectAccessible(page);
      }
      for (const mode of (await page.getByRole("group", { name: "Mode" }).getByRole("button").all()).reverse()) {
        await mode.click();
        await expect(page.getByRole("status")).not.toHaveAttribute("data-verdict", "pending");
        await expectAccessible(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
      await button(page, "Examples").click();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await share(page);
      await expect(page.getByLabel("Bug report text")).toBeVisible();
      await expectAccessible(page);
    });

    test("axe finds nothing in an example or in the manual", async ({ page }) => {
      await page.goto(`embed.html${plainLink(troubled)}`);
      await expectVerdict(page, "error");
      await button(page, "Output").click();
      await expectAccessible(page);
      await page.goto("docs/links.html");
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    });
  });
}

test("the keyboard alone reaches the menus, the editors and the panels", async ({ page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function tabTo(target: ReturnType<typeof source>): Promise<void> {
    for (let n = 0; n < 40 && !(await target.evaluate((e) => e === document.activeElement)); n++) await press("Tab");
    await expect(target).toBeFocused();
  }
  await page.goto(plainLink({ source: "" }));
  await expectVerdict(page, "none");
  await tabTo(button(page, "Examples"));
  await press("Enter", "ArrowDown", "Enter");
  await expectVerdict(page, "fail");
  await expect(button(page, "Examples")).toBeFocused();
  await tabTo(button(page, "Share"));
  await press("Enter");
  await expect(button(page, "Copy link")).toBeFocused();
  await press("Escape");
  await tabTo(checks(page));
  await press("ControlOrMeta+a");
  await page.keyboard.type("CHECK: s_endpgm");
  await expectText(checks(page), "CHECK: s_endpgm");
  await expectVerdict(page, "pass");
  await tabTo(page.getByRole("tab", { name: "Output" }));
  await press("End");
  await expect(page.getByRole("tab").last()).toHaveAttribute("aria-selected", "true");
});
