// Firefox and WebKit as Debian ships them, driven by WebDriver. Playwright drives only its own builds.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { Builder } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { repo, scratch } from "./disk.mjs";

/** Switches off what Firefox would send or fetch by itself. */
const QUIET = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "toolkit.telemetry.enabled": false,
};

const ENGINES = {
  Firefox: {
    driver: process.env.SKILLPIN_GECKODRIVER,
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { binary: process.env.SKILLPIN_FIREFOX, prefs: QUIET },
    },
  },
  WebKit: {
    driver: process.env.SKILLPIN_WEBKIT_DRIVER,
    capabilities: { browserName: "MiniBrowser" },
  },
};

export const ENGINE_NAMES = Object.keys(ENGINES);

/** Starts a browser with a screen and a home folder of its own. The caller stops it. */
export async function startEngine(name) {
  const { driver, capabilities } = ENGINES[name];
  if (!driver) throw new Error("run this with `cargo xtask browsers`");
  const screen = spawn(
    process.env.SKILLPIN_XVFB,
    ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"],
    { stdio: ["ignore", "pipe", "ignore"] },
  );
  process.once("exit", () => screen.kill());
  const [display] = await once(screen.stdout, "data");
  const env = {
    PATH: process.env.PATH,
    HOME: scratch(),
    LANG: "C.UTF-8",
    DISPLAY: `:${parseInt(display)}`,
  };
  // The driver is started here, so that Selenium never looks for one to download.
  const service = new DriverService.Builder(driver).setLoopback(true).setEnvironment(env).build();
  const url = await service.start();
  const browser = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(url)
    .withCapabilities(capabilities)
    .build();
  const stop = async () => {
    await browser.quit();
    await service.kill();
    screen.kill();
  };
  return { browser, stop, dropOn: (target, ...files) => drag(browser, env, target, files) };
}

/** Drags files onto `target` with the mouse, out of a window that stands for a file manager. */
async function drag(browser, env, target, files) {
  const [x, y] = await browser.executeScript((target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    const toolbars = outerHeight - innerHeight;
    return [screenX + x + width / 2, screenY + toolbars + y + height / 2].map(Math.round);
  }, target);
  // Debian's GTK bindings are for Debian's own Python.
  const source = spawn("/usr/bin/python3", [repo("tests/engines/drag_source.py"), ...files], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.once("exit", () => source.kill());
  await once(source.stdout, "data");
  const moves = [
    [1530, 60],
    [1500, 80],
    [x + 40, y],
    [x + 20, y],
    [x, y],
  ];
  const path = moves.map(([x, y]) => `mousemove ${x} ${y} sleep 0.4`).join(" ");
  const steps = `mousemove 1550 50 sleep 0.4 mousedown 1 ${path} mouseup 1`;
  const ended = once(source, "exit");
  await promisify(execFile)(process.env.SKILLPIN_XDOTOOL, steps.split(" "), { env });
  await ended;
}
