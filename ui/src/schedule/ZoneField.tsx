import { Check, ChevronDown } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Button, ComboBox, Group, Input, Label, ListBox, ListBoxItem, Popover } from "react-aria-components";
import type { Zones } from "../api/generated";
import { useText } from "../i18n";
import { findZones, zoneOf } from "./zones";

const MOST_FOUND = 40;

interface Props {
  typed: string | null;
  zones: Zones | undefined;
  onChange: (typed: string) => void;
}

export function ZoneField({ typed, zones, onChange }: Props): ReactNode {
  const t = useText();
  const meant = zoneOf(typed, zones);
  const text = typed ?? meant;
  // Opened by its button it lists every zone, and once something is typed the matches.
  const [showsAll, setShowsAll] = useState(false);
  const options = useMemo(() => {
    const all = zones?.all ?? [];
    return (showsAll ? all : findZones(all, text).slice(0, MOST_FOUND)).map((id) => ({ id }));
  }, [zones, showsAll, text]);
  const type = (words: string): void => {
    setShowsAll(false);
    onChange(words);
  };
  return (
    <ComboBox
      className="field zone-field"
      allowsCustomValue
      allowsEmptyCollection
      items={options}
      inputValue={text}
      value={zones?.all.includes(text) ? text : null}
      onInputChange={type}
      onChange={(id) => id !== null && id !== text && type(String(id))}
      onOpenChange={(isOpen, trigger) => setShowsAll(isOpen && trigger === "manual" && text === meant)}
      onBlur={() => text !== meant && onChange(meant)}
    >
      <Label className="label">{t.schedule.zone}</Label>
      <Group className="suggest">
        <Input
          className="input"
          placeholder={t.schedule.zoneHint}
          spellCheck={false}
          onFocus={({ target }) => target.select()}
        />
        <Button className="button square quiet" aria-label={t.common.choices}>
          <ChevronDown />
        </Button>
      </Group>
      <Popover className="popover" offset={4}>
        <ListBox<{ id: string }> renderEmptyState={() => <p className="option faint">{t.schedule.noZone}</p>}>
          {({ id }) => (
            <ListBoxItem className="option" textValue={id}>
              <span className="clip">{id}</span>
              <Check className="tick" />
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
