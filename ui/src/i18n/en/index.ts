import { general } from "./general";
import { items } from "./items";
import { settings } from "./settings";

export const en = { ...general, ...items, ...settings };

export type Catalogue = typeof en;
