import { create } from "./create";
import { general } from "./general";
import { items } from "./items";
import { proof } from "./proof";
import { settings } from "./settings";

export const en = { ...general, ...items, ...create, ...proof, ...settings };

export type Catalogue = typeof en;
