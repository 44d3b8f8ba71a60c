import { addSchedule, CHECK, complete, finish, inSeconds, MEND, runNow, solo, type App } from "../harness";

/** Adds schedules, one of them with a history, and an item that waits for its time. */
export async function stagePlans(app: App): Promise<{ nightly: string; timed: string }> {
  const goal = "Update the dependencies, and prove that the tests pass";
  const outcome = finish({ files: ["greeting.txt"], assumptions: ["Major versions are left for you to choose."] });
  app.model.play(goal, {
    ...solo([...MEND.slice(0, -1), outcome], "Raise the minor versions"),
    coordinator: [complete("Three packages have a newer minor version. The tests pass with them.")],
  });
  const folder = app.folder("storefront");
  app.desktop.write(
    "storefront/Makefile",
    `test:\n\t${CHECK}\noutdated:\n\t@test -f stale || { echo All is current; exit 1; }\n`,
  );
  const nightly = await addSchedule(
    app,
    goal,
    ...["--dir", folder, "--every", "weekdays", "--at", "7:00", "--zone", "Europe/Berlin"],
    ...["--check", "make test", "--only-if", "make -s outdated", "--unattended"],
  );
  await runNow(app, nightly);
  app.desktop.write("storefront/stale", "");
  await app.reaches(await runNow(app, nightly), "done");

  const weekly = ["--every", "week", "--on", "mon,thu", "--at", "16:30", "--count", "12"];
  await addSchedule(app, "Draft the release notes", "--dir", app.folder("handbook"), ...weekly);
  const at = `${inSeconds(2 * 24 * 3600).slice(0, 10)} 22:00`;
  const timed = await app.add("Rebuild the product catalogue", {}, "--dir", folder, "--at", at);
  return { nightly, timed };
}
