// What the page does while the engine is missing, slow or dying.

import type { BrowserContext } from "@playwright/test";
import { pack, Reader } from "../src/engine/wire";
import { button, encodings, expect, expectText, expectVerdict, plainLink, source, test } from "./support";

/** Has the Worker run `fault` in place of any run whose text holds `word`. Completion, which may see it too, is spared. */
async function sabotage(context: BrowserContext, word: string, fault: string): Promise<void> {
  await context.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    const hook = `addEventListener("message", ({ data }) => {
      if (data.operation === "run" && new TextDecoder().decode(data.request.text).includes("${word}")) { ${fault} }
    });`;
    await route.fulfill({ response, body: hook + (await response.text()) });
  });
}

test("the editors work before the engine has loaded", async ({ page }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await page.goto(plainLink({ source: "" }), { waitUntil: "domcontentloaded" });
  await source(page).pressSequentially("s_endpgm");
  await expectText(source(page), "s_endpgm");
  await expectVerdict(page, "pending");
  release();
  await expect(encodings(page)).toHaveText(["00 00 b0 bf"]);
});

test("the extra module is fetched only when it is needed", async ({ page, context }) => {
  const fetched = new Set<string>();
  context.on("request", (request) => {
    const name = /(\w+)-\w+\.wasm$/.exec(request.url())?.[1];
    if (name) fetched.add(name);
  });
  await page.goto("");
  await expectVerdict(page, "pass");
  expect([...fetched]).toEqual(["engine"]);
  await button(page, "Test file").click();
  await expect(page.getByRole("radio", { name: "PASS" })).toBeVisible();
  expect([...fetched]).toEqual(["engine", "extra"]);
});

for (const [name, pattern] of [
  ["wasm", "**/*.wasm"],
  ["Worker", "**/worker-*.js"],
] as const) {
  test(`if the ${name} does not load, the page says so and keeps the text`, async ({ page, context }) => {
    await context.route(pattern, (route) => route.abort());
    await page.goto(plainLink({ source: "s_endpgm" }));
    await expectVerdict(page, "error");
    await expect(page.getByRole("alert")).toContainText("The engine did not load");
    await expectText(source(page), "s_endpgm");
    await context.unroute(pattern);
    await button(page, "Try again").click();
    await expect(encodings(page)).toHaveText(["00 00 b0 bf"]);
  });
}

test("an engine that dies is restarted", async ({ page, context }) => {
  await sabotage(context, "fatal", 'self.wavecheck = () => { throw new Error("out of memory"); };');
  await page.goto(plainLink({ source: "s_endpgm" }));
  await expectVerdict(page, "none");
  await source(page).fill("s_endpgm ; fatal");
  await expect(page.getByRole("alert")).toContainText("The engine stopped (out of memory)");
  await expect(encodings(page)).toHaveCount(0);
  await expectText(source(page), "s_endpgm ; fatal");
  await source(page).fill("s_nop 0");
  await expect(encodings(page)).toHaveText(["00 00 80 bf"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a stalled run looks stale, gives way to a newer edit, and has a time limit", async ({ page, context }) => {
  await sabotage(context, "stall", "for (;;);");
  await page.clock.install();
  await page.goto(plainLink({ source: "s_endpgm", checks: "CHECK: s_" }));
  await expectVerdict(page, "pass");
  await source(page).fill("s_endpgm ; stall");
  await expectVerdict(page, "pending");
  await expect(page.getByText("PASS")).toBeHidden();
  await source(page).fill("s_nop 0");
  await expect(encodings(page)).toHaveText(["00 00 80 bf"], { timeout: 8000 });

  await source(page).fill("s_endpgm ; stall");
  await expectVerdict(page, "pending");
  await page.clock.fastForward(10_000);
  await expect(page.getByRole("alert")).toContainText("time limit of 10 seconds");
  await source(page).fill("s_endpgm");
  await expectVerdict(page, "pass");
});

test("a link that took the tab down is not run again until the user asks", async ({ page, context }) => {
  await sabotage(context, "stall", "for (;;);");
  await page.goto(plainLink({ source: "s_endpgm ; stall" }));
  await expectVerdict(page, "pending");
  // A reload that the user asks for is no crash.
  await page.reload();
  await expectVerdict(page, "pending");

  // A tab that is killed runs no handlers.
  await page.addInitScript(() => addEventListener("pagehide", (event) => event.stopImmediatePropagation()));
  await page.reload();
  await expectVerdict(page, "pending");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("has not been run again");
  await expectText(source(page), "s_endpgm ; stall");
  await button(page, "Try again").click();
  await expectVerdict(page, "pending");
  await source(page).fill("s_endpgm");
  await expect(encodings(page)).toHaveText(["00 00 b0 bf"]);
});

test("a request holds its texts whole, however many bytes their characters take", () => {
  const texts = ["", "plain", "é𝛑€".repeat(5000), "\ud835 half", "x".repeat(9000), `${"y".repeat(9000)}𝛑`];
  const reader = new Reader(pack((w, all: string[]) => w.list(all, (text) => w.string(text)), texts));
  expect(reader.list(() => reader.string())).toEqual(texts.map((text) => text.replace("\ud835 ", "\ufffd ")));
});
