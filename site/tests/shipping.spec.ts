// Offline use, updates and the release archive.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { encodings, expect, expectText, expectVerdict, plainLink, run, source, staticFiles, test } from "./support";

test.use({ serviceWorkers: "allow" });

let folder = "";
/** The unpacked archive of the version "one", and the site of the version "two". */
const first = () => join(folder, "one");
const second = () => join(folder, "two");

test.beforeAll(() => {
  test.setTimeout(300_000);
  folder = mkdtempSync(join(tmpdir(), "wavecheck-"));
  const archive = run("go", ["run", "./build", "release", "-o", first(), "-version", "one"]);
  run("tar", ["-xzf", archive, "-C", first(), "--strip-components=1"]);
  run("go", ["run", "./build", "site", "-o", second(), "-version", "two"]);
});

test.afterAll(() => rmSync(folder, { recursive: true }));

const controlled = (page: Page) =>
  expect.poll(() => page.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);
const cacheNames = (page: Page) => page.evaluate(() => caches.keys());
const expectVersion = (page: Page, version: string) => expect(page.getByTitle(`wavecheck ${version}`)).toBeVisible();

test("the release archive runs from a sub-path of a plain static server", async ({ page, serve }) => {
  const site = `${await serve(staticFiles("/tools/wc/", () => join(first(), "site")))}tools/wc/`;
  const link = run(join(first(), "wavecheck"), ["link", "--base", site, "-"], "s_endpgm ; CHECK: 0xb0,0xbf");
  await page.goto(link);
  await expectVerdict(page, "pass");

  const host = `<!doctype html><script src="${site}embed.js"></script><wavecheck-example><pre>s_endpgm</pre></wavecheck-example>`;
  await page.goto(await serve((_, response) => response.end(host)));
  await expect(encodings(page.frameLocator("wavecheck-example iframe"))).toHaveText(["00 00 b0 bf"]);

  expect(readdirSync(first())).toContain("LICENSE");
  const notices = readFileSync(join(first(), "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["The Go Authors", "@codemirror/view", "style-mod"]) expect(notices).toContain(name);
});

test("after one visit the playground works offline, under the production headers", async ({ page, context }) => {
  await page.goto("./");
  await source(page).fill("s_nop 1");
  await controlled(page);
  await context.setOffline(true);
  await page.reload();
  await expect(encodings(page)).toHaveText(["01 00 80 bf"]);
  await page.goto("docs/links.html");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Links");
});

test("a new release replaces the cached one whole", async ({ page, serve }) => {
  let release = join(first(), "site");
  let unreachable: RegExp | undefined;
  const files = staticFiles("/wc/", () => release);
  const origin = await serve((request, response) =>
    unreachable?.test(request.url ?? "") ? request.socket.destroy() : files(request, response),
  );
  const update = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready)
        .update()
        .then(() => navigator.serviceWorker.ready);
      while (installing && !["activated", "redundant"].includes(installing.state)) {
        await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
      }
    });
  async function expectOffline(version: string): Promise<void> {
    unreachable = /./;
    await page.reload();
    await expectVersion(page, version);
    await expect(encodings(page)).toHaveText(["01 00 80 bf"]);
    await expectText(source(page), "s_nop 1");
  }
  await page.goto(`${origin}wc/${plainLink({ source: "" })}`);
  await source(page).fill("s_nop 1");
  await controlled(page);
  const [oldCache] = await cacheNames(page);
  await expectOffline("one");

  // A release that is only partly there leaves the old one in place.
  release = second();
  unreachable = /main-.*\.js/;
  await update();
  await expectOffline("one");

  unreachable = undefined;
  await page.reload();
  await expectVersion(page, "two");
  await expect.poll(() => cacheNames(page)).not.toContain(oldCache);
  expect(await cacheNames(page)).toHaveLength(1);
  await expectOffline("two");
});
