// scripts/test-package runs this while the .deb is installed. Each program starts in a temporary home.
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import type { AgentStatus } from "../../ui/src/api/generated";
import { assert, eventually, scenario } from "../harness";
import { Frame, Panel } from "../harness/services";

const ENTRY = "/usr/share/applications/workcenter.desktop";
const UNIT = "/usr/lib/systemd/user/workcenter.service";

function valueIn(file: string, key: string): string {
  const [, value] = new RegExp(`^${key}=(.*)$`, "m").exec(readFileSync(file, "utf8")) ?? [];
  assert.ok(value, `${file} has no ${key}.`);
  return value;
}

scenario(
  "the installed programs run the tour, and the desktop entry, the unit and the completions work",
  async (app, page) => {
    const { desktop } = app;
    const host = async (): Promise<string> =>
      readlinkSync(`/proc/${(await app.command<AgentStatus>("status")).pid}/exe`);
    assert.equal(await host(), "/usr/bin/workcenter-desktop");
    await page.button("Take the tour").click();
    await page.status.says("Done");
    await page.button("See the proof").click();
    await page.info.text("Proven").shows();
    await app.closeWindow();
    assert.equal((await app.command("demo")).status, "done");

    assert.equal(await desktop.run("desktop-file-validate", ENTRY), "");
    for (const icon of ["32x32/apps/NAME.png", "128x128/apps/NAME.png", "scalable/apps/NAME.svg"])
      assert.ok(existsSync(`/usr/share/icons/hicolor/${icon.replace("NAME", valueIn(ENTRY, "Icon"))}`), icon);
    assert.ok(existsSync(new URL(valueIn(UNIT, "Documentation"))));
    desktop.launch("sh", ["-c", `exec ${valueIn(UNIT, "ExecStart")}`]);
    assert.equal(await eventually(host), "/usr/bin/workcenter");
    const panel = await new Panel(desktop).start();
    desktop.launch("sh", ["-c", `exec ${valueIn(ENTRY, "Exec")}`]);
    const window = await new Frame(desktop).shows();
    assert.equal(
      await desktop.run("xdotool", "search", "--onlyvisible", "--classname", `^${valueIn(ENTRY, "StartupWMClass")}$`),
      `${window}\n`,
    );
    await panel.lists(/^Nothing is running\|/);

    const bash = `source /usr/share/bash-completion/completions/workcenter
      COMP_WORDS=(workcenter sched) COMP_CWORD=1; _workcenter workcenter sched workcenter; echo "$COMPREPLY"`;
    assert.equal(await desktop.run("bash", "-c", bash), "schedule\n");
    assert.match(await desktop.run("fish", "-c", "complete -C 'workcenter sched'"), /^schedule\t/);
    assert.equal(
      await desktop.run("zsh", "-c", "autoload compinit; compinit -D -u; echo $_comps[workcenter]"),
      "_workcenter\n",
    );
  },
  { isFirstRun: true },
);
