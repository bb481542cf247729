// The command with many skills: its memory on large ones, and a first publish of real ones.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { Project } from "../support/cli.mjs";
import { scratch, under } from "../support/disk.mjs";
import { skillFiles, startRegistry } from "../support/registry.mjs";
import { RELEASE } from "./programs.mjs";
import { printTable, realSkills, timed } from "./table.mjs";

const [FEW, MANY, LARGE_BYTES, REAL] = [5, 20, 25e6, 648];

async function memoryRows() {
  const registry = await startRegistry({ host: "server" });
  const skills = [];
  for (let n = 0; n < MANY; n++) {
    const files = skillFiles({
      name: `s${n}`,
      files: { "assets/a.bin": randomBytes(LARGE_BYTES) },
    });
    await registry.publish("acme", files, { access: "open" });
    skills.push(`${registry.url}/@acme/s${n}`);
  }
  const usage = path.join(scratch(), "usage");
  const peak = async (project, words) => {
    await project.exec("time", `-qf%M -o ${usage} ${RELEASE} ${words}`);
    return (Number(readFileSync(usage, "utf8")) * 1024) / 1e6;
  };
  const peaks = async (count) => {
    const [first, clone] = [new Project(), new Project()];
    const add = await peak(first, `add ${skills.slice(0, count).join(" ")} --host codex`);
    clone.write({ "skills-lock.json": first.read("skills-lock.json") });
    return [add, await peak(clone, "install"), await peak(clone, "install")];
  };
  const [few, many] = [await peaks(FEW), await peaks(MANY)];
  await registry.stop();
  return ["`add`", "A cold `install`", "`install` with nothing to do"].map((work, index) => ({
    work: `${work}, ${MANY} skills of 25 MB: peak memory`,
    unit: "MB",
    value: many[index],
    peer: { name: `with ${FEW}`, value: few[index] },
    max: 150,
  }));
}

/** A member has the default rate limits, which the operator does not. */
async function publishRows() {
  const registry = await startRegistry({ vars: { SKILLPIN_LOG_READS: "true" } });
  await registry.publish("acme", skillFiles());
  const { token } = await registry.account({ publisher: "acme", role: "publisher" });
  const [all, project] = [new Project(), new Project()];
  const folders = realSkills().map(({ folder, files }, n) => under(`${n}/${folder}/`, files));
  all.write(Object.assign({}, ...folders));
  const { stdout } = await all.exec(RELEASE, "check . --format json", { exits: null });
  const isFit = ({ valid, findings }) => valid && findings.every((it) => it.rule !== "credential");
  const fit = JSON.parse(stdout).skills.filter(isFit);
  const distinct = [...new Map(fit.map((it) => [it.name, it.path])).values()].slice(0, REAL);
  project.write(Object.assign({}, ...distinct.map((it) => folders[Number(/\d+/.exec(it)[0])])));

  const env = { SKILLPIN_REGISTRY: registry.url, SKILLPIN_TOKEN: token };
  const publish = async (outcome) => {
    registry.log.length = 0;
    const { stdout } = await project.exec(RELEASE, "publish . -p acme", { env });
    assert.ok(stdout.includes(`${distinct.length} ${outcome}`), stdout.slice(-200));
  };
  const first = await timed(() => publish("published"));
  await publish("unchanged");
  await registry.stop();
  const requests = registry.log.filter((line) => line.includes("/api/"));
  const uploads = requests.filter((line) => line.includes("/skills"));
  return [
    {
      work: `A member's first publish of ${distinct.length} skills, to workerd`,
      unit: "ms",
      value: first,
      max: 30_000,
    },
    { work: "Publishing them again", unit: "requests", value: requests.length, max: 5 },
    { work: "Uploads among those", unit: "requests", value: uploads.length, max: 0 },
  ];
}

printTable([...(await memoryRows()), ...(await publishRows())]);
