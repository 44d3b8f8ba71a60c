import { usePreferences, type Language } from "../shell/preferences";
import { en, type Catalogue } from "./en";
import { formatsOf, type Formats } from "./formats";
import { zh } from "./zh";

export type Text = Catalogue & { locale: string; format: Formats };

/** A webview may report what is no language tag, such as "C" or "zh_CN.UTF-8", and `Intl` throws on those. */
function systemLocale(): Intl.Locale {
  try {
    return new Intl.Locale(navigator.language.replace(/[.@].*/, "").replace("_", "-"));
  } catch {
    return new Intl.Locale("en");
  }
}

const made = new Map<string, Text>();

function textOf(language: Language): Text {
  const key = `${language}/${navigator.language}`;
  const known = made.get(key);
  if (known) return known;
  const system = systemLocale();
  const isChinese = language === "system" ? system.language === "zh" : language === "zh-CN";
  const locale = isChinese ? "zh-CN" : system.language === "en" ? system.baseName : "en";
  const text = { ...(isChinese ? zh : en), locale, format: formatsOf(locale) };
  made.set(key, text);
  return text;
}

export function useText(): Text {
  return textOf(usePreferences(({ language }) => language));
}

/** For code outside a component. */
export function currentText(): Text {
  return textOf(usePreferences.getState().language);
}
