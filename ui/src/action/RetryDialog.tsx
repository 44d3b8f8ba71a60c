import { useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ActionView, Effort, ItemView } from "../api/generated";
import { useSettings } from "../api/queries";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { Picker, Suggest } from "../components/pickers";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";

export const EFFORTS: Effort[] = ["low", "medium", "high", "xhigh", "max"];
const UNCHANGED = "-";

export function hasYetToRun({ status, runs }: ActionView): boolean {
  return status === "ready" && runs.length === 0;
}

export function RetryDialog({
  item,
  action,
  onClose,
}: {
  item: ItemView;
  action: ActionView;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const { data: settings } = useSettings();
  const { send, isDisabled, error } = useChange();
  const [vp, setVp] = useState(UNCHANGED);
  const [effort, setEffort] = useState<Effort | typeof UNCHANGED>(UNCHANGED);
  const [model, setModel] = useState("");
  const unchanged = { id: UNCHANGED, name: t.action.unchanged } as const;
  const vps = (settings?.vps ?? [])
    .filter(({ capabilities }) => capabilities.includes(action.type))
    .map(({ name }) => ({ id: name, name }));
  const models = Object.values(settings?.models ?? {}).filter((name) => name !== null);
  const verb = hasYetToRun(action) ? t.action.run : t.way.retry;
  const retry = async (): Promise<void> => {
    const policy = {
      vp: vp === UNCHANGED ? undefined : vp,
      effort: effort === UNCHANGED ? undefined : effort,
      model: model.trim() || undefined,
    };
    if (await send(item, { type: "retry", action: action.number, generation: action.generation, policy })) onClose();
  };
  return (
    <Sheet title={`${verb} · ${t.common.action(action.number)}`} size="small" onClose={onClose}>
      <div className="sheet-body">
        <p className="soft">{hasYetToRun(action) ? t.action.runHelp : t.action.retryHelp}</p>
        <Picker label={t.action.vp} options={[unchanged, ...vps]} value={vp} onChange={setVp} />
        <Suggest
          label={t.action.model}
          hint={t.action.modelHint}
          suggestions={models}
          value={model}
          onChange={setModel}
        />
        <Picker
          label={t.action.effort}
          options={[unchanged, ...EFFORTS.map((id) => ({ id, name: t.action.efforts[id] }))]}
          value={effort}
          onChange={setEffort}
        />
        {error && <Note tone="bad">{explain(t, error)}</Note>}
      </div>
      <div className="sheet-foot">
        <Button onPress={onClose}>{t.common.cancel}</Button>
        <Button look="primary" isDisabled={isDisabled} onPress={() => void retry()}>
          {verb}
        </Button>
      </div>
    </Sheet>
  );
}
