import { useQueries } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, ComboBox, Group, Input, Label, ListBox, ListBoxItem, Popover } from "react-aria-components";
import { ask } from "../api/client";
import type { Settings } from "../api/generated";
import { isEnter } from "../components/fields";
import { useText } from "../i18n";
import { namesAt, refuse, type Codec } from "./values";

const ROLES = ["primary", "fast"];

/** A slip in a model's name would otherwise show only when a Run stops on it. */
export function modelCodec({ providers }: Settings, takesRoles: boolean): Codec {
  return {
    show: String,
    read: (text, t) => {
      if (takesRoles && [...ROLES, "inherit"].includes(text.toLowerCase())) return text.toLowerCase();
      const [, provider] = /^([^/]+)\/./.exec(text) ?? [];
      if (provider === undefined) return refuse(t.settings.bad.model);
      return providers.some(({ name }) => name === provider) ? text : refuse(t.settings.bad.provider(provider));
    },
  };
}

/** The models that config.toml names. */
export function knownModels(settings: Settings): string[] {
  const described = settings.providers.flatMap(({ name }) =>
    namesAt(settings, ["providers", name, "models"]).map((id) => `${name}/${id}`),
  );
  return [...new Set([...Object.values(settings.models).filter((model) => model !== null), ...described])];
}

/** Providers are asked for their models only once the user looks for one. */
function useListed({ providers }: Settings, isWanted: boolean): { models: string[]; state: string | undefined } {
  const t = useText();
  const queries = useQueries({
    queries: providers.map(({ name, protocol, baseUrl }) => ({
      queryKey: ["models", name, protocol, baseUrl],
      queryFn: async () => {
        const connection = { name, protocol: protocol ?? "openai-chat", baseUrl };
        return (await ask("models", { type: "listModels", connection })).map(({ id }) => `${name}/${id}`);
      },
      enabled: isWanted,
      gcTime: 60_000,
    })),
  });
  const failed = providers.filter((_, place) => queries[place]?.isError).map(({ name }) => name);
  const unlisted = failed.length > 0 ? t.settings.unlisted(failed.join(", ")) : undefined;
  return {
    models: queries.flatMap(({ data }) => data ?? []),
    state: queries.some(({ isFetching }) => isFetching) ? t.common.loading : unlisted,
  };
}

interface Props {
  settings: Settings;
  label: string;
  /** The label is for screen readers only. */
  isBare?: boolean;
  hint: string;
  takesRoles: boolean;
  problemId?: string;
  value: string;
  onChange: (text: string) => void;
  /** A model was picked, Enter was pressed or the field was left. */
  onCommit?: (text: string) => void;
}

/** A model's name, typed or picked from those of every provider. */
export function ModelBox(props: Props): ReactNode {
  const { settings, label, isBare, hint, takesRoles, problemId, value, onChange, onCommit } = props;
  const t = useText();
  const [isWanted, setWanted] = useState(false);
  const listed = useListed(settings, isWanted);
  const all = new Set([...(takesRoles ? ROLES : []), ...knownModels(settings), ...listed.models]);
  const pick = (id: string): void => {
    onChange(id);
    onCommit?.(id);
  };
  return (
    <ComboBox
      className="field"
      aria-label={isBare ? label : undefined}
      aria-describedby={problemId}
      isInvalid={problemId !== undefined}
      validationBehavior="aria"
      allowsCustomValue
      defaultItems={[...all].map((id) => ({ id }))}
      inputValue={value}
      onInputChange={onChange}
      onChange={(id) => id !== null && pick(String(id))}
      onOpenChange={(isOpen) => isOpen && setWanted(true)}
      allowsEmptyCollection
      onBlur={() => onCommit?.(value)}
    >
      {!isBare && <Label className="label">{label}</Label>}
      <Group className="suggest">
        <Input
          className="input"
          placeholder={hint}
          onKeyDownCapture={(event) => {
            if (isEnter(event) && !event.currentTarget.getAttribute("aria-activedescendant")) onCommit?.(value);
          }}
        />
        <Button className="button square quiet" aria-label={t.common.choices}>
          <ChevronDown />
        </Button>
      </Group>
      <Popover className="popover models" offset={4} placement="bottom end">
        <ListBox<{ id: string }> renderEmptyState={() => <p className="help">{t.settings.notListed}</p>}>
          {({ id }) => (
            <ListBoxItem className="option" textValue={id}>
              <span className="clip">{id}</span>
            </ListBoxItem>
          )}
        </ListBox>
        {listed.state && <p className="help">{listed.state}</p>}
      </Popover>
    </ComboBox>
  );
}
