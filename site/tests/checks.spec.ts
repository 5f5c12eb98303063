// How the page explains checks, and what a source line expands to.

import type { Locator, Page } from "@playwright/test";
import {
  button,
  checks,
  chooseFromMenu,
  encodings,
  expect,
  expectAccessible,
  expectText,
  expectVerdict,
  plainLink,
  source,
  test,
} from "./support";

const output = (page: Page) => page.getByLabel("Standard output", { exact: true });
const line = (editor: Locator, text: string) => editor.locator(".cm-line", { hasText: text });
const litLines = (editor: Locator) => editor.locator(".lit-line");

test("a check, its match and its source line light each other", async ({ page }) => {
  await page.goto(
    plainLink({ source: "s_nop 0\ns_mov_b32 s1, 2\ns_endpgm", checks: "CHECK: mov_b32 s1\nCHECK: endpgm" }),
  );
  await expectVerdict(page, "pass");
  await line(checks(page), "mov_b32").click();
  await expect
    .poll(async () => (await output(page).locator(".lit-match").allTextContents()).join(""))
    .toBe("mov_b32 s1");
  await expect(litLines(source(page))).toHaveText(["s_mov_b32 s1, 2"]);
  await page.keyboard.press("ArrowDown");
  await expect(litLines(source(page))).toHaveText(["s_endpgm"]);

  await line(source(page), "s_mov_b32").click();
  await expect(litLines(checks(page))).toHaveText(["CHECK: mov_b32 s1"]);
  await expect(litLines(output(page))).toContainText(["s_mov_b32 s1, 2"]);

  await line(output(page), "s_endpgm").click();
  await expect(litLines(checks(page))).toHaveText(["CHECK: endpgm"]);
  await page.keyboard.press("ArrowUp");
  await expect(litLines(source(page))).toHaveText(["s_mov_b32 s1, 2"]);
  await expectAccessible(page);

  await page.goto(plainLink({ mode: "text", source: "one\ntwo", checks: "CHECK: w" }));
  await expect(page.getByRole("status")).toContainText("1 check");
  await line(checks(page), "w").click();
  await expect(source(page).locator(".lit-match")).toHaveText(["w"]);

  const run = "; RUN: llvm-mc -triple=amdgcn -mcpu=gfx1100 %s | FileCheck %s";
  await page.goto(plainLink({ mode: "test", source: `${run}\ns_nop 0\ns_endpgm\n; CHECK: endpgm` }));
  await expect(page.getByRole("status")).toContainText("RUN line");
  await line(source(page), "CHECK: endpgm").click();
  await expect(litLines(source(page))).toHaveText(["s_endpgm"]);
});

test("a failed check shows where it looked, what differs and in which field, and can be accepted", async ({ page }) => {
  const written = (byte: string) => `CHECK: s_nop [[N:.]]\nCHECK: encoding: [0x05,${byte},0x0d,0xd7,\nCHECK: s_endpgm`;
  await page.goto(plainLink({ source: "s_nop 3\nv_add_nc_i16 v5.l, v1.l, v2.l\ns_endpgm", checks: written("0x08") }));
  await expectVerdict(page, "fail");
  const reason = page.locator(".check-reason");
  await expect(reason).toContainText("searched lines 1–3");
  await expect(reason).toContainText("op_sel: expected 0b0001, got 0b0000");
  await expect(reason.locator("mark")).toHaveText([/8$/, /0$/]);
  await expect(page.locator(".check-mark")).toHaveText(["✓", "✗", "(✓)"]);
  await expect(line(checks(page), "s_nop")).toHaveAttribute("data-captures", "N=3");

  await line(checks(page), "encoding").click();
  await expect(output(page).locator(".cm-line:has(.lit-search)")).toHaveCount(3);
  await expect(output(page).locator(".lit-differs")).toHaveText([/0$/]);
  await expect(litLines(source(page))).toContainText(["v_add_nc_i16"]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }

  await page.keyboard.press("Tab");
  await expect(button(page, "Accept the actual output")).toBeFocused();
  await page.keyboard.press("Enter");
  await expectText(checks(page), written("0x00"));
  await expectVerdict(page, "pass");
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(checks(page), written("0x08"));
});

test("a macro call opens to show its instructions, and stays open through edits", async ({ page }) => {
  await page.goto(plainLink({ source: ".macro two n\ns_nop \\n\ns_endpgm\n.endm\ntwo 1" }));
  await page.getByText("2 instructions").first().click();
  const rows = page.locator(".expansion > div");
  await expect(rows).toHaveText(["s_nop 1", "s_endpgm"]);
  await expect(encodings(page)).toHaveText(["01 00 80 bf", "00 00 b0 bf"]);
  await expect(page.locator(".beside-rows .beside-offset")).toHaveText(["0000", "0004"]);
  await source(page).press("ControlOrMeta+End");
  await page.keyboard.type("2");
  await expect(rows).toHaveText(["s_nop 12", "s_endpgm"]);
  await expectAccessible(page);
  await page.keyboard.press("Alt+Enter");
  await expect(rows).toHaveCount(0);

  await chooseFromMenu(page, "Examples", "A kernel with macros");
  await expectVerdict(page, "pass");
  await expect(page.getByRole("tab", { name: "Problems" })).toHaveText("Problems");
  await line(source(page), "add_across_row sum").click();
  await page.keyboard.press("Alt+Enter");
  await expect(rows).toContainText(["row_xmask:1", "row_xmask:2", "row_xmask:4", "row_xmask:8"]);
});

test("at 375 px each byte stays whole, and the instruction stands under them", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  const bytes = "0x02,0x00,0x13,0xd6,0x00,0x03,0xfe,0x03,0xdb,0x0f,0x49,0x40";
  await page.goto(plainLink({ mode: "disassemble", source: bytes }));
  await expectVerdict(page, "none");
  const first = source(page).locator(".cm-line");
  const under = await first.evaluate((element) => getComputedStyle(element, "::after").content);
  expect(under).toContain("v_fma_f32 v2, v0, v1, 0x40490fdb");
  const boxes = await first
    .locator(".t-byte")
    .evaluateAll((all) => all.map((byte) => byte.getBoundingClientRect().toJSON()));
  expect(boxes).toHaveLength(12);
  expect(boxes.filter(({ height, right }) => height > 20 || right > 375)).toEqual([]);
});
