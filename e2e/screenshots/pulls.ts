import { join } from "node:path";
import { bash, complete, eventually, finish, solo, type App } from "../harness";
import type { Gitea } from "../harness/gitea";

export const forgeOf = ({ url }: Gitea): string =>
  `[forges.work]\nkind = "gitea"\nbase_url = "${url}"\ntoken_env = "WORK_TOKEN"`;

/** An item whose pull request had a red job, was mended and reviewed, and waits for approval. */
export async function stagePull(app: App, gitea: Gitea): Promise<string> {
  app.desktop.write("shop/shipping.mjs", "export const isFree = (cents) => cents > 5000;\n");
  app.desktop.write("shop/test.mjs", 'import { isFree } from "./shipping.mjs";\nprocess.exit(isFree(5000) ? 0 : 1);\n');
  const folder = join(app.desktop.home, "shop");
  const hosted = await gitea.host(app, folder, "shop");
  const note = [bash("echo '- An order of exactly 50 euros ships free.' > CHANGELOG.md"), finish()];
  const id = await app.add(
    "An order of exactly 50 euros is charged for shipping. It should be free.",
    {
      ...solo([bash("sed -i 's/> 5000/>= 5000/' shipping.mjs"), finish()], "Include the limit itself"),
      title: "Ship free from 50 euros",
      message: "The comparison leaves out the limit itself. One Action will mend it.",
      coordinator: [
        complete("An order of exactly 50 euros now ships free."),
        app.model.plan([{ objective: "Add the changelog entry", lines: note }], "CI asks for a changelog entry."),
        complete("The changelog has its entry."),
      ],
    },
    ...["--dir", folder, "--check", "node test.mjs", "--deliver", "merge"],
  );
  const first = await hosted.head();
  await hosted.report(first, "changelog", "failure", "No entry was added");
  const second = await hosted.head(first);
  await hosted.review("This matches the terms.", "shipping.mjs", 1, "The limit could get a name some day.");
  await hosted.report(second, "build", "success", "Built in 41 s");
  await hosted.report(second, "changelog", "success", "One entry");
  await eventually(async () => {
    const { pull } = await app.command("show", id);
    if (pull?.awaiting !== "approval") throw new Error(`It does not wait for approval. ${pull?.waitingFor}`);
  });
  return id;
}
