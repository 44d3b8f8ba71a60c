import type { ReactNode } from "react";
import type { Settings } from "../api/generated";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { Form, Subpage } from "./forms";
import { configure } from "./saving";
import { Fields, useTable, type Column } from "./table";
import { DECIMAL, refuse, WHOLE, type Path } from "./values";

export function pathOfModel(model: string): Path {
  const slash = model.indexOf("/");
  return ["providers", model.slice(0, slash), "models", model.slice(slash + 1)];
}

/** One model's limits and prices. */
export function ModelForm({
  settings,
  model,
  onDone,
}: {
  settings: Settings;
  model: string;
  onDone: () => void;
}): ReactNode {
  const t = useText();
  const words = t.settings.model;
  const path = pathOfModel(model);
  const table = useTable(settings, path);
  const limits: Column[] = [
    { key: "context_window", label: words.window, hint: t.settings.work.auto, codec: WHOLE },
    { key: "max_output", label: words.output, hint: t.settings.work.auto, codec: WHOLE },
  ];
  const needed: Column[] = [
    { key: "prices.input", label: t.usage.input, codec: DECIMAL },
    { key: "prices.output", label: t.usage.output, codec: DECIMAL },
  ];
  const cached: Column[] = [
    { key: "prices.cache_read", label: t.usage.cacheRead, hint: words.asInput, codec: DECIMAL },
    { key: "prices.cache_write", label: t.usage.cacheWrite, hint: words.asInput, codec: DECIMAL },
  ];
  const leave = (): void => {
    table.discard();
    onDone();
  };
  const save = async (): Promise<void> => {
    const prices = [...needed, ...cached];
    const isFilled = (column: Column): boolean => table.text(column).trim() !== "";
    if (prices.some(isFilled) && !needed.every(isFilled)) refuse(words.bothPrices);
    const priced = prices.some(isFilled) ? table.changes(prices) : [{ path: [...path, "prices"], value: null }];
    await configure([...table.changes(limits), ...priced]);
    announce(t.settings.saved);
    leave();
  };
  return (
    <Subpage title={model} onBack={onDone}>
      <Form save={save} onCancel={leave}>
        <div className="pair even">
          <Fields table={table} columns={limits} />
        </div>
        <div>
          <h4>{words.prices}</h4>
          <p className="help">{words.pricesHelp}</p>
        </div>
        {[needed, cached].map((columns, place) => (
          <div key={place} className="pair even">
            <Fields table={table} columns={columns} />
          </div>
        ))}
      </Form>
    </Subpage>
  );
}
