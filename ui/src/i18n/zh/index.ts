import type { Catalogue } from "../en";
import { agents } from "./agents";
import { chat } from "./chat";
import { create } from "./create";
import { desktop } from "./desktop";
import { files } from "./files";
import { general } from "./general";
import { git } from "./git";
import { items } from "./items";
import { proof } from "./proof";
import { pull } from "./pull";
import { schedule } from "./schedule";
import { sessions } from "./sessions";
import { settings } from "./settings";
import { terminal } from "./terminal";
import { upkeep } from "./upkeep";
import { workbench } from "./workbench";

export const zh: Catalogue = {
  ...general,
  ...items,
  ...create,
  ...chat,
  ...proof,
  ...pull,
  ...schedule,
  ...sessions,
  ...settings,
  ...desktop,
  ...agents,
  ...upkeep,
  ...workbench,
  ...git,
  ...files,
  ...terminal,
};
