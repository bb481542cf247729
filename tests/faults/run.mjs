// The long trials: `node tests/faults/run.mjs TRIAL...`. One that fails throws.
import { publishThroughKills } from "./kills.mjs";
import { mixedLoad } from "./load.mjs";

const TRIALS = {
  kills: async () => ({
    workerd: await publishThroughKills({ host: "workerd", publishes: 1000, between: 40 }),
    server: await publishThroughKills({ host: "server", publishes: 1000, between: 40 }),
  }),
  load: () => mixedLoad({ minutes: 5 }),
};

for (const name of process.argv.slice(2)) console.log(name, await TRIALS[name]());
