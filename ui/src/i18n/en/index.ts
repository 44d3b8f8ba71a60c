import { create } from "./create";
import { desktop } from "./desktop";
import { general } from "./general";
import { items } from "./items";
import { proof } from "./proof";
import { schedule } from "./schedule";
import { settings } from "./settings";

export const en = { ...general, ...items, ...create, ...proof, ...schedule, ...settings, ...desktop };

export type Catalogue = typeof en;
