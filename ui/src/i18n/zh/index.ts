import type { Catalogue } from "../en";
import { general } from "./general";
import { items } from "./items";
import { settings } from "./settings";

export const zh: Catalogue = { ...general, ...items, ...settings };
