// Drives one page of Chromium or Firefox for browser.py: a line of JSON in, a line of JSON out.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import playwright from "playwright-core";

// Playwright gives each launch a new, empty profile.
const [kind, executablePath, firefoxPreferences] = process.argv.slice(2);
// Its `firefox` is a build of its own; this one drives Mozilla's, through WebDriver BiDi.
const browser = kind === "firefox" ? await playwright._bidiFirefox.launch({
  executablePath,
  firefoxUserPrefs: JSON.parse(firefoxPreferences),
}) : await playwright.chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync"],
});

const PATIENCE_MS = 60000;
const requests = [];
const errors = [];
const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE_MS);
page.on("request", (request) => requests.push(request.url()));
page.on("pageerror", (error) => errors.push(String(error)));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

const own = {
  async open(url, { viewport, colorScheme }) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    requests.length = errors.length = 0;
    await page.goto(url);
  },
  // Playwright's own waitForFunction uses eval, which the report page's security policy forbids.
  async waitUntil(expression) {
    const isTrue = () => page.evaluate(`Boolean(${expression})`).catch((error) =>
      error.message.includes("because of a navigation") ? false : Promise.reject(error));
    for (const deadline = Date.now() + PATIENCE_MS; !(await isTrue()); await sleep(10)) {
      if (Date.now() > deadline) {
        throw new Error(`gave up waiting for ${expression}`);
      }
    }
  },
  requests: () => requests,
  errors: () => errors,
  run: (source, argument) => page.evaluate(`(${source})(${JSON.stringify(argument)})`),
  picture: async (selector) => (await page.locator(selector).screenshot()).toString("base64"),
};

// Any other name is a method of Playwright's page, such as "keyboard.press".
function call(name, values) {
  if (name in own) {
    return own[name](...values);
  }
  const path = name.split(".");
  const method = path.pop();
  return path.reduce((object, key) => object[key], page)[method](...values);
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  try {
    const result = await call(name, values);
    console.log(JSON.stringify({ result: Buffer.isBuffer(result) ? null : (result ?? null) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser.close();
