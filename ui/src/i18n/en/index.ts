import { create } from "./create";
import { general } from "./general";
import { items } from "./items";
import { proof } from "./proof";
import { settings } from "./settings";
import { workbench } from "./workbench";

export const en = { ...general, ...items, ...create, ...proof, ...settings, ...workbench };

export type Catalogue = typeof en;
