// Writes the report's TypeScript types, from the JSON Schema that xtask has put beside them.
import { readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";
import { BINDINGS } from "./element.mjs";

const schema = JSON.parse(await readFile(`${BINDINGS}/report.schema.json`, "utf8"));
// Two types that are more precise than the schema's.
schema.definitions.Digest.tsType = "`sha256:${string}`";
schema.definitions.SkillReport.properties.hosts.tsType = "Partial<Record<HostId, HostReport>>";
const options = { additionalProperties: false, bannerComment: "", unreachableDefinitions: true };
await writeFile(`${BINDINGS}/report.d.ts`, await compile(schema, "Report", options));
