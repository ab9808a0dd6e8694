// Drives one Chromium page for browser.py: a line of JSON in, a line of JSON out.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

// Playwright gives each launch a new, empty profile.
const browser = await chromium.launch({
  executablePath: process.argv[2],
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync"],
});

let page;
let requests = [];
let errors = [];

const own = {
  async open(url, options) {
    await page?.context().close();
    page = await browser.newPage(options);
    page.setDefaultTimeout(60000);
    requests = [];
    errors = [];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(url);
  },
  requests: () => requests,
  errors: () => errors,
  run: (source, argument) => page.evaluate(`(${source})(${JSON.stringify(argument)})`),
  waitUntil: async (expression) => void (await page.waitForFunction(expression)),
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
