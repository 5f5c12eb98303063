import {
  button,
  chooseFromMenu,
  expect,
  expectText,
  expectVerdict,
  plainLink,
  reload,
  share,
  source,
  test,
} from "./support";

test("the draft survives a reload, and comes back in a new tab", async ({ page, context }) => {
  await page.goto("./");
  await source(page).fill("s_nop 1");
  await reload(page);
  await expectText(source(page), "s_nop 1");
  await page.close();
  const next = await context.newPage();
  await next.goto("./");
  await expectText(source(next), "s_nop 1");
});

test("opening and editing a link leaves the draft, and Back returns to it", async ({ page }) => {
  await page.goto("./");
  await source(page).fill("; mine");
  await page.goto(plainLink({ source: "; theirs" }));
  await expectText(source(page), "; theirs");
  await source(page).fill("; theirs, edited");
  await expect(page).not.toHaveURL(/#/);
  await page.goBack();
  await expectText(source(page), "; mine");
  await page.goForward();
  await expectText(source(page), "; theirs, edited");
  await chooseFromMenu(page, "Open", "; mine");
  await expectText(source(page), "; mine");
});

test("an edit after Share is what a reload shows", async ({ page }) => {
  await page.goto("./");
  await source(page).fill("; shared");
  await expect(page).toHaveURL(await share(page));
  await page.keyboard.press("Escape");
  await source(page).fill("; later");
  await reload(page);
  await expectText(source(page), "; later");
});

test("an example does not take the place of typed work", async ({ page }) => {
  await page.goto("./");
  await source(page).fill("; mine");
  await chooseFromMenu(page, "Examples", "PTX in any order");
  await reload(page);
  await expect(button(page, "Text")).toHaveAttribute("aria-pressed", "true");
  await chooseFromMenu(page, "Open", "; mine");
  await expectText(source(page), "; mine");
});

for (const kind of ["new", "duplicated"]) {
  test(`a ${kind} tab does not overwrite the first one's draft`, async ({ page, context }) => {
    await page.goto("./");
    await source(page).fill("; first");
    await reload(page);
    const second = await context.newPage();
    await second.goto("./");
    if (kind === "duplicated") {
      await second.evaluate((state) => history.replaceState(state, ""), await page.evaluate(() => history.state));
      await reload(second);
    }
    await expectText(source(second), "; first");
    await source(second).fill("; second");
    await reload(second);
    await expectText(source(second), "; second");
    await reload(page);
    await expectText(source(page), "; first");
  });
}

test("blocked storage only turns drafts off", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("Drafts are off");
  await source(page).fill("s_nop 1");
  await expectVerdict(page, "fail");
  await page.goto(plainLink({ source: "; theirs" }));
  await expectText(source(page), "; theirs");
  await page.goBack();
  await expectText(source(page), "s_nop 1");
});

test("full storage only turns drafts off, until there is room", async ({ page }) => {
  await page.goto("./");
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await source(page).fill("s_nop 1");
  await expect(page.getByRole("alert")).toContainText("Drafts are off");
  await expectVerdict(page, "fail");
  await page.evaluate(() => localStorage.clear());
  await source(page).fill("s_nop 2");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
