// One lock for three tools: the real `gh` beside ours.
import { Project } from "../support/cli.mjs";
import { under } from "../support/disk.mjs";
import { gh } from "../support/gh.mjs";
import { expect, skillFiles, test } from "../support/pins.mjs";

test("gh erases no pin, and what is said of its skills is true @long", async ({
  project,
  acme,
}) => {
  const files = (name) => under(`skills/${name}/`, skillFiles({ name, files: { "x.md": "X.\n" } }));
  const source = new Project().write({ ...files("mine"), ...files("ours") });
  await source.commit();
  const mirror = `[url "file://${source.folder}"]\ninsteadOf = https://github.com/team/kit.git\n`;
  await project.writeHome({ ".gitconfig": mirror }).run(`add ${acme.notes} -g --host codex`);
  await gh(project, source.folder, "skill install team/kit mine --scope user --agent claude-code");
  await gh(project, source.folder, "skill install team/kit ours");
  expect(project.read(`${project.home}/.agents/.skill-lock.json`)).not.toContain("skillpin");

  const states = async (exits) => {
    const { skills } = await project.json("verify -g", { exits });
    return Object.fromEntries(skills.map(({ name, copies }) => [name, copies[0].state]));
  };
  expect(await states(0)).toEqual({ mine: "unpinned", notes: "intact", ours: "elsewhere" });
  const home = project.files(project.home);
  await project.run("install -g");
  await project.run("update -g --yes");
  expect(project.has(`${project.home}/.agents/skills/ours`)).toBe(false);

  await project.run("status --check -g");
  expect((await states(0)).mine).toBe("intact");
  const path = ".claude/skills/mine/SKILL.md";
  project.writeHome({ [path]: `${home[path]}More.\n` });
  expect((await states(1)).mine).toBe("modified");
  await project.writeHome({ [path]: home[path] }).run("install -g --pin");
  expect(project.read(`${project.home}/${path}`)).not.toContain("github-");
  expect(await states(0)).toEqual({ mine: "intact", notes: "intact", ours: "elsewhere" });
});
