// The npm package and the element, measured from the tarball. docs/performance.md has the method.
import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import YAML from "yaml";
import config from "../../playwright.config.mjs";
import { under, writeFolder } from "../support/disk.mjs";
import { importPackage, newProject } from "../support/dist.mjs";
import { htmlPage, serveSite } from "../support/site.mjs";
import { skillFiles } from "../support/skills.mjs";
import { dropOn, part } from "../support/validator.mjs";
import { median, percentile, printTable, realSkills, timed } from "./table.mjs";

const RUNS = 5;
const MB = 1_000_000;
const skills = realSkills();
const project = newProject();
const installed = path.join(project, "node_modules/skillpin");

const kilobytes = (names) =>
  names.reduce(
    (sum, name) => sum + brotliCompressSync(readFileSync(path.join(installed, name))).length,
    0,
  ) / 1000;

/** The least that any validator does: it parses the frontmatter, and hashes the file. */
function parseAndHash({ bytes }) {
  YAML.parseDocument(/^---(.*?)^---/ms.exec(bytes.toString())?.[1] ?? "").toJS();
  createHash("sha256").update(bytes).digest();
}

async function corpusRows() {
  const { check } = await importPackage();
  const files = skills.flatMap(({ folder, files }) =>
    Object.entries(files).map(([name, text]) => ({
      path: `${folder}/${name}`,
      bytes: Buffer.from(text),
    })),
  );
  const times = files.map(() => ({ ours: [], peer: [] }));
  for (let run = 0; run < RUNS; run++) {
    for (const [index, file] of files.entries()) {
      times[index].ours.push(await timed(() => check([file])));
      times[index].peer.push(
        await timed(() =>
          Promise.resolve(file)
            .then(parseAndHash)
            .catch(() => {}),
        ),
      );
    }
  }
  return Object.entries({ median: 0.5, "99th percentile": 0.99 }).map(([name, fraction]) => {
    const of = (who) =>
      percentile(
        times.map((time) => median(time[who])),
        fraction,
      );
    return {
      work: `\`check\` in Node, ${name} of ${files.length} skills`,
      unit: "ms",
      value: of("ours"),
      max: name === "median" ? 1 : undefined,
      peer: { name: "`yaml` and SHA-256 alone", value: of("peer") },
    };
  });
}

/**
 * Drops `folder` on a fresh page. The time runs from the drop to the report, wasm load included.
 * Tracing slows the page, so a run gives either its times or, if `traced`, its longest task.
 */
async function timeDrop(browser, url, folder, { traced = false } = {}) {
  const page = await browser.newPage();
  await page.goto(url);
  await part(page, "drop-zone").waitFor();
  await page.evaluate(() => {
    for (const type of ["drop", "skill-report"]) {
      document.addEventListener(type, () => performance.mark(type), { capture: true });
    }
    const { shadowRoot } = document.querySelector("skill-validator");
    const rows = new MutationObserver(() => {
      if (!shadowRoot.querySelector("tbody tr")) return;
      performance.mark("rows");
      rows.disconnect();
    });
    rows.observe(shadowRoot, { childList: true, subtree: true });
    globalThis.reported = new Promise((done) => document.addEventListener("skill-report", done));
  });
  if (traced) await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await dropOn(part(page, "drop-zone"), folder);
  // The report stays in the page, since copying it out would be the page's longest task.
  const times = await page.evaluate(async () => {
    await globalThis.reported;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const at = (mark) => performance.getEntriesByName(mark)[0]?.startTime;
    return { rows: at("rows") - at("drop"), total: at("skill-report") - at("drop") };
  });
  const trace = traced && JSON.parse(await browser.stopTracing()).traceEvents;
  await page.close();
  if (!traced) return times;

  const start = trace.find(({ name }) => name === "drop");
  const tasks = trace.filter(
    ({ pid, tid, ts, dur }) => pid === start.pid && tid === start.tid && ts + dur >= start.ts,
  );
  return { task: Math.max(...tasks.map(({ dur }) => dur)) / 1000 };
}

/** The floor: the same browser reads the same files, and hashes them natively. */
async function timeReadAndHash(browser, url, folder) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("#floor").setInputFiles(folder);
  const time = await page.locator("#floor").evaluate(async ({ files }) => {
    const start = performance.now();
    await crypto.subtle.digest("SHA-256", await new Blob([...files]).arrayBuffer());
    return performance.now() - start;
  });
  await page.close();
  return time;
}

/** What a page cannot avoid with a dropped folder: it asks for each folder, each file and its bytes. */
async function timeListAndRead(browser, url, folder) {
  const page = await browser.newPage();
  await page.goto(url);
  const timing = await page.evaluateHandle(() => {
    const asked = (entry, method) => new Promise((...ends) => entry[method](...ends));
    const read = async (entry) => {
      if (entry.isFile) return (await asked(entry, "file")).arrayBuffer();
      const [reader, children] = [entry.createReader(), []];
      for (let some; (some = await asked(reader, "readEntries")).length;) {
        children.push(...some.map(read));
      }
      return Promise.all(children);
    };
    const time = new Promise((done) => {
      const take = async (event) => {
        event.preventDefault();
        event.stopPropagation();
        const start = performance.now();
        await read(event.dataTransfer.items[0].webkitGetAsEntry());
        done(performance.now() - start);
      };
      document.addEventListener("drop", take, { capture: true });
    });
    return { time };
  });
  await dropOn(part(page, "drop-zone"), folder);
  const time = await timing.evaluate((it) => it.time);
  await page.close();
  return time;
}

function largeInputs() {
  const prose = Buffer.from(skills.map(({ files }) => Object.values(files)).join("\n"));
  const skill = (count, name, content) => {
    const files = Array.from({ length: count }, (_, index) => [name(index), content()]);
    return writeFolder("large", skillFiles({ name: "large", files: Object.fromEntries(files) }));
  };
  const repository = skills.map(({ folder, files }, index) => under(`${index}/${folder}/`, files));
  return [
    [
      "a 30 MB skill of 30 binary files",
      { max: 1000 },
      skill(
        30,
        (n) => `assets/${n}.bin`,
        () => randomBytes(MB),
      ),
    ],
    [
      "a 30 MB skill of 30 Markdown files",
      { maxRatio: 3 },
      skill(
        30,
        (n) => `references/${n}.md`,
        () => `${Buffer.alloc(MB, prose)}`,
      ),
    ],
    [
      "a skill of 4,000 small files",
      {},
      skill(
        4000,
        (n) => `assets/${n}.txt`,
        () => "Text.\n",
      ),
    ],
    [
      `a repository of ${skills.length} skills`,
      { maxRatio: 2.5 },
      writeFolder("repo", Object.assign({}, ...repository)),
    ],
  ];
}

async function browserRows() {
  const html = htmlPage(`
    <script type="module" src="/node_modules/skillpin/skill-validator.js"></script>
    <skill-validator></skill-validator><input id="floor" type="file" webkitdirectory>`);
  const { url } = await serveSite(writeFolder("", { "index.html": html }, project));
  const browser = await chromium.launch(config.use.launchOptions);

  const page = await browser.newPage();
  const loaded = [];
  page.on("request", (request) => loaded.push(...(/(?<=skillpin\/).*/.exec(request.url()) ?? [])));
  await page.goto(url, { waitUntil: "networkidle" });
  await page.close();
  const rows = [
    { work: "The element before use, brotli", unit: "KB", value: kilobytes(loaded), max: 10 },
  ];

  let longestTask = 0;
  for (const [name, target, folder] of largeInputs()) {
    const [runs, isRepository] = [[], name.includes("repository")];
    for (let run = 0; run < RUNS; run++) {
      runs.push({
        ...(await timeDrop(browser, url, folder)),
        ...(await timeDrop(browser, url, folder, { traced: true })),
        floor: await timeReadAndHash(browser, url, folder),
        listing: isRepository && (await timeListAndRead(browser, url, folder)),
      });
    }
    const of = (figure) => median(runs.map((run) => run[figure]));
    const peer = { name: "reading and WebCrypto alone", value: of("floor") };
    const dropping = { work: `Dropping ${name}`, unit: "ms", value: of("total") };
    rows.push({ ...dropping, ...target, peer });
    if (isRepository) {
      rows.push(
        { ...dropping, peer: { name: "listing and reading the drop alone", value: of("listing") } },
        { work: "Its first rows", unit: "ms", value: of("rows"), max: 500 },
      );
    }
    longestTask = Math.max(longestTask, of("task"));
  }
  rows.push({
    work: "The longest main-thread task of those",
    unit: "ms",
    value: longestTask,
    max: 50,
  });
  await browser.close();
  return rows;
}

const wasm = readdirSync(installed).filter((name) => name.endsWith(".wasm"));
printTable([
  ...(await corpusRows()),
  { work: "The wasm, brotli", unit: "KB", value: kilobytes(wasm), max: 180 },
  ...(await browserRows()),
]);
