import type { Catalogue } from "../en";
import { create } from "./create";
import { general } from "./general";
import { items } from "./items";
import { proof } from "./proof";
import { settings } from "./settings";
import { workbench } from "./workbench";

export const zh: Catalogue = { ...general, ...items, ...create, ...proof, ...settings, ...workbench };
